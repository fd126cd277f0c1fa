"""The study: everything that decides a run. The same study gives the same numbers.

These records are stored in model files under these field names. None means "work it out".
"""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from .names import Names

Kind = Literal["number", "category", "date", "text"]
Role = Literal["predictor", "outcome", "group", "weight", "count", "ignored"]
DateOrder = Literal["day", "month"]
Comparison = Literal["is", "is not", "at least", "at most", "is known"]
VisitSummary = Literal["last", "mean", "lowest", "highest"]
Preset = Literal["recommended", "textbook"]
RuleName = Literal["discrete", "real", "gentle", "logit", "gradient"]
Thresholds = Literal["grid", "exact", "quantile", "random", "auto"]
Interactions = Literal["auto", "off"]
Criterion = Literal["error", "gini"]
Rebalance = Literal["none", "under", "over", "both", "smote", "boundary", "cost"]
Scheme = Literal["auto", "cv", "holdout", "date", "site", "none"]
CutoffSource = Literal["costs", "hand", "sensitivity", "specificity", "youden"]

MAX_ROUNDS = 100_000
MAX_DEPTH = 4
MAX_CHOSEN = 1_000  # predictors, under a limit
MAX_RISK_GROUPS = 5

Share = Annotated[float, Meta(ge=0, le=1)]
InnerShare = Annotated[float, Meta(gt=0, lt=1)]
Cost = Annotated[float, Meta(ge=1e-6, le=1e12)]
RowNumber = Annotated[int, Meta(ge=0)]


class Mapped(Struct, frozen=True):
    """A value that is read as another. Read as itself, it is confirmed to be no slip."""

    column: str
    value: str
    read_as: str


class Reading(Struct, frozen=True):
    """How a file becomes cells."""

    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_row: RowNumber | None = None  # counted from 1; 0 says that there is none
    sheet: str | None = None
    date_order: DateOrder | None = None  # what comes first in 01/02/2024
    header_rows: Annotated[int, Meta(ge=1, le=10)] | None = None  # that join, from `header_row` on
    # Of the data, both included. Like `header_row`, they count the file's rows from 1.
    first_row: Annotated[int, Meta(ge=1)] | None = None
    last_row: Annotated[int, Meta(ge=1)] | None = None
    skip_hidden: bool = False  # leave out the rows that a sheet hides
    mapped: tuple[Mapped, ...] = ()


class ColumnChoice(Struct, frozen=True):
    """What the user overruled about one column."""

    kind: Kind | None = None
    role: Role | None = None
    missing_codes: tuple[str, ...] = ()
    keep_codes: bool = False  # what looks like a missing code, such as 9999, is a real value


class RowFilter(Struct, frozen=True):
    """A condition that a row must meet to be included."""

    column: str
    comparison: Comparison
    value: str = ""


class NewColumn(Struct, frozen=True):
    """A column that is worked out from others in its own row."""

    name: str
    formula: str


class Combining(Struct, frozen=True):
    """How a patient's several rows become one."""

    patient: str
    order: str | None = None  # the visit or date column
    file_order: bool = False  # in place of one: each patient's rows stand in the order of time
    visits: tuple[str, ...] = ()  # where that column holds names: these, the first visit first
    summaries: dict[str, VisitSummary] = {}  # any other column comes from the first visit


class FollowUp(Struct, frozen=True):
    """It turns the outcome into the event within a time."""

    time: str  # the column that says how long each patient was followed, or until what date
    horizon: Annotated[float, Meta(gt=0, le=1e12)]  # in that column's unit; of dates, in days
    start: str | None = None  # with a date for `time`: the column of the date it is counted from
    competing: tuple[str, ...] = ()  # values of the outcome after which the event cannot happen


class DataChoices(Struct, frozen=True):
    """Which files, rows and columns the study is about."""

    path: str = ""
    reading: Reading = Reading()
    test_path: str | None = None
    test_reading: Reading = Reading()
    outcome: str | None = None
    events: tuple[str, ...] = ()  # none given: the proposed event, or every value a class
    columns: dict[str, ColumnChoice] = {}
    filters: tuple[RowFilter, ...] = ()
    # Positions in the table, from 0, which continue into the test file. They stand in for
    # filters that would name a patient.
    dropped_rows: tuple[RowNumber, ...] = ()
    # Positions of suspect rows. No model learns from them, but they are still judged.
    untrained_rows: tuple[RowNumber, ...] = ()
    # Off, the study is taken as it is stated: a column without a role is ignored, no rows are
    # linked, refused or left out unasked, and no missing code is guessed.
    guarded: bool = True
    guess_missing_codes: bool = True  # Textbook turns this off
    derived: tuple[NewColumn, ...] = ()  # each may use those before it
    combining: Combining | None = None
    follow_up: FollowUp | None = None


class Method(Struct, frozen=True):
    """How the model is learnt. The defaults are the Recommended preset."""

    preset: Preset = "recommended"
    rule: RuleName = "logit"
    depth: Annotated[int, Meta(ge=1, le=MAX_DEPTH)] = 1
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    learning_rate: Annotated[float, Meta(gt=0, le=2)] | None = None
    thresholds: Thresholds = "auto"
    criterion: Criterion = "gini"
    target_error: Share | None = None  # None: the training error never stops the run
    resample: bool = False  # boost by drawing rows in place of reweighting them
    rebalance: Rebalance = "none"
    training_cost: Cost | None = None  # for "cost": the cost ratio; None takes the study's
    calibrate: bool = True
    fit_slope: bool = True  # correct the calibration that early stopping leaves; version 1 did not
    interactions: Interactions = "auto"
    # Steering, by the names of predictors.
    increasing: tuple[str, ...] = ()  # a higher value only ever raises the risk
    decreasing: tuple[str, ...] = ()
    max_predictors: Annotated[int, Meta(ge=1, le=MAX_CHOSEN)] | None = None
    forced: tuple[str, ...] = ()  # they are among those, whatever they add


PRESETS: dict[Preset, Method] = {
    "recommended": Method(),
    "textbook": Method(
        preset="textbook",
        rule="discrete",
        rounds=40,
        learning_rate=1.0,
        thresholds="grid",
        criterion="error",
        target_error=0.0,
        calibrate=False,
        interactions="off",
    ),
}


class Validation(Struct, frozen=True):
    """Which rows judge the model. Under "auto" a test file does, if there is one."""

    scheme: Scheme = "auto"
    folds: Annotated[int, Meta(ge=2, le=100)] = 5
    repeats: Annotated[int, Meta(ge=1, le=100)] = 1
    share: InnerShare = 0.25  # of the rows that a hold-out or a split by date judges on
    column: str | None = None  # the date or the site


class RiskGroups(Struct, frozen=True):
    """Ranges of the focus class's risk. A risk on a boundary is in the higher group."""

    boundaries: tuple[float, ...] = ()  # none: there are no groups
    names: tuple[str, ...] = ()  # none, or one a group from the lowest up; blank is the usual name

    def __post_init__(self) -> None:
        edges = (0, *self.boundaries, 1)
        if len(edges) > MAX_RISK_GROUPS + 1 or not all(a < b for a, b in pairwise(edges)):
            raise ValueError("give one to four rising risks between 0 and 1, such as 0.1 0.3")
        if self.names and (not self.boundaries or len(self.names) != len(edges) - 1):
            raise ValueError("give one name more than there are boundaries")
        if len(set(named := [name.strip() for name in self.names if name.strip()])) < len(named):
            raise ValueError("give each group a name of its own")


class Operating(Struct, frozen=True):
    """The operating point: what mistakes cost, and where the cut-off comes from."""

    miss_cost: Cost = 1.0
    false_alarm_cost: Cost = 1.0
    prevalence: InnerShare | None = None  # None: as in the data
    source: CutoffSource = "costs"
    cutoff: Share = 0.5  # used when the source is "hand"
    required: Share = 0.9  # used when the source is "sensitivity" or "specificity"
    beta: Annotated[float, Meta(gt=0, le=100)] = 1.0  # of the F-beta score
    focus: RowNumber = 1  # the class that is judged against the rest; of two, the event
    risk_groups: RiskGroups = RiskGroups()

    @property
    def ungrouped(self) -> "Operating":
        """What the cut-off and the metrics depend on."""
        return structs.replace(self, risk_groups=RiskGroups())


class Study(Struct, frozen=True):
    data: DataChoices = DataChoices()
    method: Method = Method()
    validation: Validation = Validation()
    operating: Operating = Operating()
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    card_size: Annotated[int, Meta(ge=1, le=20)] = 8  # predictors on the points card
    names: Names = Names()
