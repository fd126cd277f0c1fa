"""The calculator: one HTML file that gives a model's risks offline, and holds no patient."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..evaluation.estimate import Estimates
from ..files import refuse_to_overwrite, write_file
from ..language import language_tag, tr
from ..model.applying.flags import range_text
from ..model.file import SavedModel
from ..model.model import Feature
from ..present.formats import percent_text
from ..present.metrics import all_named
from ..present.risk_groups import group_text
from ..present.updates import update_text
from ..result import Result, result_of
from ..tables.marks import MISSING, NO_VALUE
from ..updating.checkup import Appraisal
from .calculator_data import MOST_BUTTONS, CalculatorModel, choices_of
from .calculator_words import page_words, script_words
from .card import disclaimer, study_title
from .templates import templates_in

SUFFIXES = ".html", ".htm"
_TEMPLATES = Path(__file__).parents[2] / "resources" / "calculator"
_METRICS = "auc", "calibration_slope", "sensitivity", "specificity"
_METRICS_OF_MANY = "error", "class_auc"


class _Field(NamedTuple):
    name: str
    heading: str
    hint: str
    choices: list[tuple[str, str]]
    as_buttons: bool
    keyboard: str  # that a phone offers
    example: str


def write_calculator(saved: SavedModel, path: Path, cohorts: Sequence[Appraisal] = ()) -> None:
    """`cohorts` says how this very model did on new patients."""
    if path.suffix.lower() not in SUFFIXES:
        message = tr("The name of a calculator ends in .html, and {name} does not.")
        raise InputError(message.format(name=path.name))
    refuse_to_overwrite(path, [saved.study.data.path, saved.study.data.test_path])
    write_file(path, calculator_bytes(saved, cohorts))


def calculator_bytes(saved: SavedModel, cohorts: Sequence[Appraisal] = ()) -> bytes:
    result, model = result_of(saved), CalculatorModel(saved)
    outcome, groups = saved.model.outcome, result.operating.risk_groups
    starts = (0.0, *groups.boundaries) if groups.boundaries else ()
    about = "" if len(result.classes) == 2 else f"{outcome.title(result.focus)}: "
    data = model.as_data() | {
        "words": script_words(),
        "blanks": {"number": sorted(NO_VALUE), "date": sorted(NO_VALUE), "text": sorted(MISSING)},
        "classes": result.classes,
        "titles": [outcome.title(at) for at in range(len(result.classes))],
        "calls": _calls(result),
        "boundaries": groups.boundaries,
        "groups": [about + group_text(start, groups) for start in starts],
    }
    environment = templates_in(_TEMPLATES)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    scripts = ["scoring.js", *["formulas.js"] * bool(model.derived), "reading.js", "form.js"]
    uncalibrated = tr("The risk is uncalibrated: it ranks cases, but is no probability.")
    page = environment.get_template("calculator.html").render(
        lang=language_tag(),
        title=study_title(result),
        lead=f"{disclaimer()} {tr('What you enter stays on this page, and is not stored.')}",
        words=page_words(),
        fields=[_field(one, saved, one.name in model.readings) for one in model.inputs],
        uncalibrated="" if saved.model.calibrated else uncalibrated,
        about=list(_about(saved, result, cohorts)),
        data=data,
        scripts=[(_TEMPLATES / name).read_text(encoding="utf-8") for name in scripts],
    )
    return page.encode(errors="replace")


def _field(feature: Feature, saved: SavedModel, is_reading: bool) -> _Field:
    choices, combining = choices_of(feature), saved.model.transform.combining
    hints = ["" if choices or feature.name in saved.withheld else range_text(feature)]
    if combining:
        visits = {
            "first": tr("at the first visit"),
            "last": tr("at the last visit"),
            "mean": tr("mean of the visits"),
            "lowest": tr("lowest of the visits"),
            "highest": tr("highest of the visits"),
        }
        hints.append(visits[combining.summaries.get(feature.name, "first")])
    # A phone's number pad may have no minus.
    unsigned = feature.kind == "number" and feature.low is not None and feature.low >= 0
    return _Field(
        feature.name,
        feature.heading,
        "; ".join(filter(None, hints)),
        choices,
        as_buttons=len(choices) <= MOST_BUTTONS,
        keyboard="decimal" if unsigned else "text",
        example="120/80" if is_reading else tr("YYYY-MM-DD") if feature.kind == "date" else "",
    )


def _calls(result: Result) -> list[str]:
    """For each class, what to say when it is the predicted one."""
    texts = [
        tr("Predicted “{name}”: the risk is below the cut-off of {cutoff}."),
        tr("Predicted “{name}”: the risk reaches the cut-off of {cutoff}."),
    ]
    if len(result.classes) > 2:
        texts = [tr("Predicted “{name}”, the likeliest.")] * len(result.classes)
    title, cutoff = result.model.outcome.title, percent_text(result.cutoff)
    return [text.format(name=title(at), cutoff=cutoff) for at, text in enumerate(texts)]


def _about(
    saved: SavedModel, result: Result, cohorts: Sequence[Appraisal]
) -> Iterator[tuple[str, str]]:
    outcome, many = saved.model.outcome, len(result.classes) > 2
    learnt = tr("The model learnt from {rows:,} rows.").format(rows=saved.training_rows)
    yield (
        tr("Population"),
        f"{saved.study.names.population.rstrip('.') or tr('Not stated')}. {learnt}",
    )
    yield (
        tr("Outcome"),
        f"{outcome.label}: {', '.join(result.classes)}" if many else outcome.title(1),
    )
    horizon = outcome.follow_up and outcome.time_text(outcome.follow_up.horizon)
    yield tr("Horizon"), horizon or tr("None was set: the outcome is as the study recorded it.")
    if (prevalence := result.operating.prevalence) is not None:
        text = tr("Risks are for a setting where {share} are “{event}”.")
        yield tr("Prevalence"), text.format(share=percent_text(prevalence), event=result.event)

    def metrics_text(metrics: Estimates, keys: Sequence[str]) -> str:
        chosen = {key: metrics[key] for key in keys if key in metrics}
        return "; ".join(
            f"{one.name} {one.text}" for one in all_named(chosen, result.operating, result.event)
        )

    validation = tr("The model has not been validated.")
    if saved.validation:
        metrics = metrics_text(saved.validation.metrics, _METRICS_OF_MANY if many else _METRICS)
        validation = tr("{rows}. With 95% CI: {metrics}.").format(
            rows=saved.validation.description, metrics=metrics
        )
    yield tr("Validation"), validation
    for one in cohorts:
        if one.file and not (one.problem or one.fitted_here):
            faults = " ".join(finding.text for finding in one.verdict.findings if finding.fault)
            metrics = metrics_text(one.metrics, ("auc", "observed_expected"))
            yield (
                tr("New patients"),
                f"{one.result.validated_on}: {one.verdict.title}. {metrics}. {faults}",
            )
    for update in saved.updates:
        yield tr("Update"), update_text(update)
    for check in (one for one in saved.checks if one.level == "warning"):
        yield tr("Warning"), check.text
    yield tr("Made on"), date.today().isoformat()
