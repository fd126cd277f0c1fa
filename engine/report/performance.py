"""The report's sections on how the model does, and on its cut-off."""

from contextlib import suppress

from msgspec.structs import replace

from ..evaluation.assessment import Assessment, Point
from ..evaluation.breakdown import class_parts
from ..evaluation.classes import class_matrix, judged_calls
from ..evaluation.costs import implied_ratio
from ..evaluation.counts import Counts
from ..evaluation.curves import marked_charts
from ..evaluation.figure import Figure
from ..evaluation.figures import headline
from ..evaluation.glossary import named
from ..evaluation.wording import class_names, cutoff_reason, sentence
from ..language import tr
from ..present.formats import count_text, percent_text
from .document import Block, Grid, Paragraph, Plate, Plates
from .subject import Subject

_MOST_CLASSES_IN_A_MATRIX = 10
_SCOPES = ("class", "macro", "micro")


def figures_of(subject: Subject) -> list[Figure]:
    if subject.external and subject.assessment and subject.point:
        return headline(subject.assessment, subject.point.pinned)
    summary, operating = subject.saved.validation, subject.saved.study.operating
    fields = {"beta": f"{operating.beta:g}", "prevalence": percent_text(operating.prevalence or 0)}
    found = []
    for key, stored in summary.figures.items() if summary else ():
        scope, _, rest = key.partition("_")
        low, high = stored.low, stored.high
        interval = None if low is None or high is None else (low, high)
        with suppress(KeyError):  # a figure of a later release
            figure = named(rest if scope in _SCOPES else key, stored.value, interval, **fields)
            found.append(replace(figure, key=key, name=_scoped(scope, figure.name, subject)))
    return found


def _scoped(scope: str, figure: str, subject: Subject) -> str:
    names = {
        "class": tr("{figure}, “{name}” against the rest"),
        "macro": tr("{figure}, macro average"),
        "micro": tr("{figure}, micro average"),
    }
    return names.get(scope, "{figure}").format(figure=figure, name=subject.event)


def performance_blocks(subject: Subject, figures: list[Figure]) -> list[Block]:
    if not figures:
        return []
    header = tr("Figure"), tr("Value"), tr("95 % interval"), tr("Meaning")
    overall, of_class = [], []
    for one in figures:
        cells = one.value_text, one.interval_text, one.explanation
        if one.key.startswith("class_"):  # the caption names the class, once for all
            of_class.append((one.name.removesuffix(_scoped("class", "", subject)), *cells))
        else:
            overall.append((one.name, *cells))
    caption = tr("Judged on {rows}").format(rows=subject.judged_on)
    blocks: list[Block] = [Grid(header, overall, (1, 2), caption)]
    if of_class:
        caption = tr("“{name}” against the rest, at the cut-off").format(name=subject.event)
        blocks.append(Grid(header, of_class, (1, 2), caption))
    if (prevalence := subject.saved.study.operating.prevalence) is not None:
        text = tr(
            "Risks were shifted to a prevalence of {prevalence} before the cut-off was applied. "
            "The cost per case, the net benefit and the figures marked “at {prevalence}” are "
            "reweighted to it; the others describe the judged rows as they are. Log-loss, Brier "
            "score and calibration judge the risks before the shift."
        )
        blocks.append(Paragraph(text.format(prevalence=percent_text(prevalence)), "note"))
    assessment, point = subject.assessment, subject.point
    if assessment and point and len(subject.classes) > 2:
        blocks += _all_classes(assessment, point)
    if assessment and point and assessment.table.has_both_classes:
        blocks.append(_curves(assessment, point))
    return blocks


def _curves(assessment: Assessment, point: Point) -> Plates:
    captions = {
        "roc": tr(
            "Events found and false alarms at each cut-off. The large dot is the chosen one."
        ),
        "calibration": tr(
            "Observed against predicted risk, at the data's prevalence (95 % intervals)."
        ),
        "benefit": tr("The model helps where its curve lies above treat all and treat none."),
        "cost": tr("The least cost of any cut-off. The upright line is the chosen costs."),
        "pr": tr("The share of alarms that is right, against the share of events found."),
        "spread": tr("Cases with the event above, and the others below. The line is the cut-off."),
    }
    charts = marked_charts(assessment, point.pinned)
    scope = ""
    if len(assessment.classes) > 2:
        scope = " " + tr("For “{name}” against the rest.").format(name=class_names(assessment)[0])
    return Plates([Plate(charts[key], caption + scope) for key, caption in captions.items()])


def _all_classes(assessment: Assessment, point: Point) -> list[Block]:
    classes, judged = assessment.classes, assessment.judged
    parts = class_parts(assessment, point.pinned)[: len(classes)]
    header = [tr("Class"), tr("Rows"), *(figure.name for figure in parts[0].figures)]
    rows = [[one.name, f"{one.rows:,}", *(f.value_text for f in one.figures)] for one in parts]
    blocks: list[Block] = [
        Grid(header, rows, range(1, len(header)), tr("Each class, when the likeliest is called"))
    ]
    if len(classes) <= _MOST_CLASSES_IN_A_MATRIX:
        called = judged_calls(judged, point.operating, point.cutoff)
        matrix = class_matrix(judged.labels, called, len(classes)).tolist()
        rows = [[name, *map(count_text, row)] for name, row in zip(classes, matrix, strict=True)]
        caption = tr("True classes (rows) and the classes called (columns)")
        blocks.append(Grid([tr("Truly"), *classes], rows, range(1, len(classes) + 1), caption))
    return blocks


def reason_text(subject: Subject) -> str:
    if subject.point:
        return cutoff_reason(subject.point)
    operating, cutoff = subject.saved.study.operating, subject.saved.cutoff
    # No rows are at hand, and the reason needs none.
    nobody = Counts(0.0, 0.0, 0.0, 0.0)
    return cutoff_reason(Point(operating, cutoff, 0, nobody, 0, implied_ratio(cutoff), False))


def cutoff_blocks(subject: Subject) -> list[Block]:
    call = tr("A case is called “{event}” when its risk is at or above the cut-off.")
    if len(subject.classes) > 2:
        call = tr(
            "A case is called by its likeliest class. The cut-off only serves to judge “{event}” "
            "against the rest."
        )
    sentences = [call.format(event=subject.event), reason_text(subject)]
    if subject.saved.study.operating.source == "costs":
        sentences.append(tr("It uses no outcomes of the judged rows."))
    assessment, point = subject.assessment, subject.point
    if not (assessment and point):
        return [Paragraph(" ".join(sentences))]
    event, other = class_names(assessment)
    counts, called = point.counts, tr("Called “{name}”")
    missed, alarms = tr("{count} missed"), tr("{count} false alarms")
    rows = [
        (event, count_text(counts.tp), missed.format(count=count_text(counts.fn))),
        (other, alarms.format(count=count_text(counts.fp)), count_text(counts.tn)),
    ]
    header = tr("Truly"), called.format(name=event), called.format(name=other)
    caption = tr("The judged rows at this cut-off")
    if len(assessment.risks) > 1:
        caption = tr("The judged rows at this cut-off, as the mean of the repeats")
    return [
        Paragraph(" ".join([*sentences, sentence(assessment, point)])),
        Grid(header, rows, (1, 2), caption),
    ]
