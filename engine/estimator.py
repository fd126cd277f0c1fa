"""Stumpwise as a scikit-learn classifier. See docs/python.md."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .arrays import Floats
from .commands.options import method_of, overridden
from .commands.steering import refuse_idle_steering
from .errors import InputError
from .evaluation.assessment import predict_classes, shift_risks
from .export.model import as_saved
from .model.applying.batch import rows_to_score
from .model.file import SavedModel, read_model, write_model
from .model.model import Model
from .model.scoring import Scorer
from .model.terms import Terms
from .present.records import step_records
from .result import result_of
from .study import DataChoices, Operating, Study, Validation
from .tables.cohort import Cohort
from .tables.dataset import Dataset, Outcome
from .tables.guards.roles import ColumnRole
from .tables.readers.in_memory import cells_of
from .tables.typed.kinds import TypeInference
from .training.trainer import train_to_the_end

Array = np.ndarray


@contextmanager
def _as_value_errors() -> Iterator[None]:
    """scikit-learn expects bad input to raise a ValueError."""
    try:
        yield
    except InputError as error:
        raise ValueError(str(error)) from None


class StumpwiseClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Boosted stumps, for arrays and for pandas or polars frames with categories and blanks.

    A setting of None is the preset's own. Each has the meaning of the `train` option of its name.
    """

    _saved: SavedModel
    _order: Array  # [class of the model]: its position in `classes_`

    def __init__(
        self,
        preset: str = "recommended",
        *,
        method: str | None = None,
        depth: int | None = None,
        rounds: int | None = None,
        learning_rate: float | None = None,
        thresholds: str | None = None,
        criterion: str | None = None,
        target_error: float | None = None,
        resample: bool | None = None,
        rebalance: str | None = None,
        calibrate: bool | None = None,
        interactions: str | None = None,
        increasing: Sequence[str] | None = None,
        decreasing: Sequence[str] | None = None,
        max_predictors: int | None = None,
        forced: Sequence[str] | None = None,
        event: object = None,
        cost_ratio: float = 1.0,
        random_state: int | None = 0,
    ) -> None:
        self.preset = preset
        self.method = method
        self.depth = depth
        self.rounds = rounds
        self.learning_rate = learning_rate
        self.thresholds = thresholds
        self.criterion = criterion
        self.target_error = target_error
        self.resample = resample
        self.rebalance = rebalance
        self.calibrate = calibrate
        self.interactions = interactions
        self.increasing = increasing
        self.decreasing = decreasing
        self.max_predictors = max_predictors
        self.forced = forced
        self.event = event
        self.cost_ratio = cost_ratio
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @_as_value_errors()
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows with the same `groups` value are one patient's, and stay in one inner fold."""
        X = _checked(X)
        validate_data(self, X, y, skip_check_array=True)
        target = getattr(y, "name", None)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_classification_targets(y)
        check_consistent_length(X, y, sample_weight, groups)
        self.classes_, positions = np.unique(y, return_inverse=True)
        self._order = self._event_last()
        names = self._names()
        table, _ = TypeInference(cells_of(X, names)).table({}, {})
        dataset = Dataset(
            table.columns,
            _outcome(target, self.classes_[self._order], names),
            np.argsort(self._order)[positions],
            table,
            np.arange(len(y)),
            groups=None if groups is None else np.unique(groups, return_inverse=True)[1],
            weights=None if sample_weight is None else _weights(sample_weight),
        )
        study = self._study()
        roles = dict.fromkeys(names, ColumnRole("predictor"))
        cohort = Cohort(study.data, table, roles, dataset=dataset)
        refuse_idle_steering(study.method, cohort)
        self._saved = as_saved(result_of(train_to_the_end(cohort, study)))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """[row, class], in the order of `classes_`."""
        return self._risks(self._scorer(X).risks())[:, np.argsort(self._order)]

    def predict(self, X: Any) -> Array:
        """Of two classes, the event where its risk reaches the cut-off; of more, the likeliest."""
        return self._predicted(self._scorer(X).risks())

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        for risks in self._staged(X):
            yield self._risks(risks)[:, np.argsort(self._order)]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The predictions after each round."""
        return map(self._predicted, self._staged(X))

    def contributions(self, X: Any) -> tuple[Floats, Floats]:
        """The average log-odds, and what each of `terms_` adds to it: [row, term].

        They are the event's, and add up exactly. Of more classes they are each class's against the
        rest: [class] and [class, row, term].
        """
        scorer = self._scorer(X)
        (mean, parts), (factor, offset) = scorer.contributions(), scorer.model.line()
        mean, parts = factor * mean + offset, factor[:, None, None] * parts
        at = 0 if len(mean) == 1 else np.argsort(self._order)
        return mean[at], parts[at]

    @property
    def terms_(self) -> list[str]:
        """The predictors, and then the pairs of them that the model uses."""
        model = self._saved.model
        names = [feature.name for feature in model.features]
        return names + [f"{names[a]} × {names[b]}" for a, b in Terms(model).pairs_at()]

    @property
    def rounds_(self) -> list[dict[str, Any]]:
        """Each stump or tree, with its `round`, `class`, `rule`, `alpha` and `weighted_error`."""
        model = self._saved.model
        return [
            {"round": number} | step
            for number, done in enumerate(model.rounds, start=1)
            for step in step_records(model, done)
        ]

    @property
    def alphas_(self) -> Floats:
        """[round], or of more than two classes [round, class]."""
        alphas = np.array([[step.alpha for step in one.steps] for one in self._saved.model.rounds])
        return alphas[:, 0 if alphas.shape[1] == 1 else np.argsort(self._order)]

    @_as_value_errors()
    def save(self, path: str | Path) -> None:
        """Write the model file that the window and the command line open."""
        check_is_fitted(self)
        write_model(Path(path), self._saved)

    @classmethod
    @_as_value_errors()
    def load(cls, path: str | Path) -> Self:
        """Any model file, with its saved cut-off and prevalence."""
        saved = read_model(Path(path))
        method, operating = saved.study.method, saved.study.operating
        labels = _labels(saved.model)
        self = cls(
            method.preset,
            method=method.rule,
            event=labels[1].item() if len(labels) == 2 else None,
            cost_ratio=operating.miss_cost / operating.false_alarm_cost,
            random_state=saved.study.seed,
        )
        self.set_params(**{name: getattr(method, name) for name in self._settings()})
        self._saved = saved
        self.classes_, self._order = np.unique(labels, return_inverse=True)
        names = [one.name for one in saved.model.inputs]
        self.n_features_in_ = len(names)
        if names != self._names():
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _settings(self) -> dict[str, Any]:
        """The parameters that are fields of a Method."""
        own = ("preset", "method", "event", "cost_ratio", "random_state")
        return {name: value for name, value in self.get_params().items() if name not in own}

    def _study(self) -> Study:
        study = Study(
            DataChoices(guarded=False, guess_missing_codes=False),
            method_of(self.preset, rule=self.method, **self._settings()),
            Validation("none"),
            overridden(Operating(), miss_cost=self.cost_ratio),
        )
        return overridden(study, seed=self.random_state)

    def _event_last(self) -> Array:
        order, classes = np.arange(len(self.classes_)), self.classes_.tolist()
        if len(classes) < 2:
            raise ValueError("y holds only one class, so there is nothing to learn.")
        if len(classes) > 2 and (self.event is not None or self.cost_ratio != 1):
            raise ValueError("event and cost_ratio need two classes.")
        if self.event is not None and self.event not in classes:
            raise ValueError(f"The event {self.event!r} is not among the classes {classes}.")
        return order[::-1] if self.event is not None and self.event == classes[0] else order

    def _names(self) -> list[str]:
        """Columns without names are called as in a file without a header."""
        unnamed = (f"Column {number}" for number in range(1, self.n_features_in_ + 1))
        return list(getattr(self, "feature_names_in_", unnamed))

    @_as_value_errors()
    def _scorer(self, X: Any) -> Scorer:
        """Named columns are matched by name, as a file's are; others by position."""
        check_is_fitted(self)
        X, model = _checked(X), self._saved.model
        names = list(getattr(X, "columns", [None]))
        if not (hasattr(self, "feature_names_in_") and all(isinstance(one, str) for one in names)):
            validate_data(self, X, reset=False, skip_check_array=True)
            names = self._names()
        return Scorer(model, rows_to_score(TypeInference(cells_of(X, names)), model).columns)

    def _staged(self, X: Any) -> Iterator[Floats]:
        scorer = self._scorer(X)
        return map(scorer.risks, range(1, len(scorer.model.rounds) + 1))

    def _risks(self, risks: Floats) -> Floats:
        saved = self._saved
        return shift_risks(risks, np.array(saved.model.base_rates), saved.study.operating)

    def _predicted(self, risks: Floats) -> Array:
        classes: Array = self.classes_[self._order]
        return classes[predict_classes(self._risks(risks), self._saved.cutoff)]


def _checked(X: Any) -> Any:
    """A frame keeps the type of each column."""
    if hasattr(X, "columns") and min(X.shape):
        return X
    if isinstance(X, list) and np.asarray(X).dtype.kind == "U":  # or numbers would become text
        X = np.array(X, dtype=object)
    return check_array(X, dtype=None, ensure_all_finite="allow-nan")


def _weights(given: Any) -> Floats:
    weights: Floats = check_array(given, ensure_2d=False, dtype=float, ensure_non_negative=True)
    if weights.ndim > 1 or not weights.any():
        raise ValueError("sample_weight needs one weight a row, and not all of them zero.")
    return weights


def _outcome(name: object, classes: Array, taken: Sequence[str]) -> Outcome:
    names = chain([name, "outcome"], (f"outcome {number}" for number in count(2)))
    texts = tuple(str(one).removesuffix(".0") for one in classes.tolist())
    free = next(one for one in names if isinstance(one, str) and one and one not in taken)
    return Outcome(free, texts, tuple((text,) for text in texts))


def _labels(model: Model) -> Array:
    """As the training table spelt them, unless a class is made of several values or a horizon."""
    outcome = model.outcome
    if outcome.follow_up or any(len(values) > 1 for values in outcome.values):
        return np.array(outcome.classes)
    texts = np.array([value for (value,) in outcome.values])
    if set(texts) == {"False", "True"}:
        return np.asarray(texts == "True")
    return texts.astype(int) if all(one.lstrip("-").isdecimal() for one in texts) else texts
