"""The report, section by section, after the items of TRIPOD+AI that a program can know."""

from datetime import date
from pathlib import Path

from ..boosting.rules import RULES
from ..checks import review
from ..explain.card_fit import fit_card
from ..explain.card_validation import validate_card
from ..explain.effects import Effects
from ..language import tr
from ..links import file_name
from ..model.file import SUFFIX, Check
from ..present.effect_chart import effect_chart
from ..present.effects import (
    effect_notes,
    effect_sentence,
    effects_obstacle,
    identifier_text,
    importance_terms,
    importance_text,
    unused_text,
)
from ..present.metrics import Metric, all_named
from ..present.sentences import cutoff_reason
from ..progress import Progress, silent
from ..result import Result
from ..study import Study
from ..tables.table import listed
from .card import CardSheet, disclaimer
from .command import command_line, file_argument, train_arguments
from .data import data_blocks, predictor_blocks
from .document import Block, Bullets, Document, Grid, Paragraph, Plate, Plates, Section
from .method import method_text, program, validation_text
from .performance import cutoff_blocks, performance_blocks

MOST_RANKED = 20
MOST_DRAWN = 12
_SUMMARY_METRICS = ("auc", "calibration_slope", "sensitivity", "specificity")
_SUMMARY_METRICS_OF_MANY = ("error", "macro_f1", "class_auc")
_REPEATED = "repeated" + SUFFIX


def make_report(
    result: Result, model_name: str | None = None, progress: Progress = silent
) -> Document:
    """`model_name` is that of a file that holds exactly this model and study."""
    progress(tr("Working out the metrics"), 0)
    metrics = all_named(result.metrics, result.operating, result.event)
    checks = review(result)
    effects = Effects(result.model, result.focus, result.run.training if result.run else None)
    method: list[Block] = [Paragraph(method_text(result)), Paragraph(validation_text(result))]
    contents = [
        (tr("Checks"), "26", _checks(result, checks)),
        (tr("Summary"), "2", _summary(result, metrics)),
        (tr("Data and exclusions"), "5a, 6b, 7, 8a, 9a, 20a, 21", data_blocks(result)),
        (
            tr("Predictors and missing values"),
            "11, 20b",
            predictor_blocks(result, effects, progress),
        ),
        (tr("Method and validation"), "12, 13", method),
        (tr("Performance"), "23a", performance_blocks(result, metrics)),
        (tr("The cut-off"), "15", cutoff_blocks(result)),
        (tr("Effects"), "22", _effects(result, effects)),
        (card_title := tr("Points card"), "22", _card(result, effects, checks, progress)),
        (tr("Limitations"), "26", _limitations(result)),
        (tr("Repeating this analysis"), "18f", _repeating(result, model_name)),
    ]
    sections = [
        Section(
            title, blocks, f"TRIPOD+AI {items}", own_page=title == card_title and len(blocks) > 1
        )
        for title, items, blocks in contents
        if blocks
    ]
    outcome = result.model.outcome.name
    subtitle = tr("From {file}. Written on {day} by {program}.").format(
        file=file_name(result.public_study.data.path), day=date.today(), program=program()
    )
    title = tr("A prediction model for {outcome}").format(outcome=outcome)
    return Document(title, subtitle, sections, disclaimer())


def _summary(result: Result, metrics: list[Metric]) -> list[Block]:
    many = len(result.classes) > 2
    model = result.model
    predicts = tr("{name}: the risk of “{event}”")
    if many:
        predicts = tr("{name}: {count} classes. Curves, effects and the card are for “{event}”.")
    standing = tr("{rule}, {round:,} rounds")
    if result.picked_round is not None:
        standing = tr("{rule}, at round {round:,} (picked by hand)")
    learnt = tr("{rows:,} rows and {count:,} candidate predictors")
    keys = _SUMMARY_METRICS_OF_MANY if many else _SUMMARY_METRICS
    with_interval = tr("{value} (95% CI {interval})")
    rows = [
        (
            tr("Predicts"),
            predicts.format(name=model.outcome.name, event=result.event, count=len(result.classes)),
        ),
        (tr("Learnt from"), learnt.format(rows=result.training_rows, count=len(model.features))),
        (tr("Model"), standing.format(rule=RULES[model.rule].title, round=len(model.rounds))),
        (tr("Operating point"), cutoff_reason(result.operating, result.cutoff)),
        (tr("Validated on"), result.validated_on or tr("no held-out rows")),
    ]
    for metric in (metric for metric in metrics if metric.key in keys):
        text = with_interval.format(value=metric.value_text, interval=metric.interval_text)
        rows.append((metric.name, text if metric.interval else metric.value_text))
    return [Grid((), rows)]


def _checks(result: Result, checks: list[Check]) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(one.text, "warning" if one.level == "warning" else "") for one in checks
    ]
    if not any(one.level == "warning" for one in checks):
        blocks.insert(0, Paragraph(tr("None of the automatic checks gave a warning.")))
    if result.run is None:
        text = tr(
            "The study could not be run again on its data, so this report gives only what the "
            "model file holds: no table of the predictors, and no points card."
        )
        blocks.append(Paragraph(text, "warning"))
    return blocks


def _effects(result: Result, effects: Effects) -> list[Block]:
    features = result.model.features
    ranked = list(effects.importances)[:MOST_RANKED]
    name, meaning = importance_terms(effects)
    rows = [
        (str(rank), features[feature].name, importance_text(effects, feature))
        for rank, feature in enumerate(ranked, start=1)
    ]
    caption = tr("The {count} most important predictors").format(count=len(ranked))
    whole = tr("The saved model file specifies the model in full: share it with this report.")
    blocks: list[Block] = [
        Paragraph(
            f"{unused_text(effects)} {effects_obstacle(effects) or effect_notes(effects)} {whole}"
        ),
        Grid((tr("Rank"), tr("Predictor"), name), rows, (2,), caption),
        Paragraph(f"{name}: {meaning}", "note"),
    ]
    if effects_obstacle(effects) is None:
        named = [each for each in ranked if features[each].name not in result.withheld]
        if withheld := [features[each].name for each in ranked if each not in named]:
            unknown = tr(
                "The values of {names} are withheld. The analyst brought them in by hand, and "
                "without the data they cannot be told from identifiers."
            ).format(names=listed(withheld))
            text = identifier_text(withheld) if result.run else unknown
            blocks.append(Paragraph(text, "warning"))
        drawn = map(effects.of, named[:MOST_DRAWN])
        plates = [Plate(effect_chart(e, result.event), effect_sentence(effects, e)) for e in drawn]
        blocks.append(Plates(plates))
    return blocks


def _card(result: Result, effects: Effects, checks: list[Check], progress: Progress) -> list[Block]:
    run, rows = result.run, effects.rows
    if run is None or rows is None:
        return []
    size, number = result.public_study.card_size, result.picked_round
    card, validation = fit_card(rows, size), None
    if result.assessment:
        validation = validate_card(card, size, run, number, result.assessment, progress)
    sheet = CardSheet(card, validation, result, checks)
    method = tr(
        "The card imitates the full model: up to {size} predictors, cut at round numbers, were "
        "chosen and weighted by forward least squares on the model's log-odds in its training "
        "rows, and the weights were rounded to whole points."
    )
    return [Paragraph(method.format(size=size), "note"), *sheet.blocks()]


def _limitations(result: Result) -> list[Block]:
    run = result.run
    internal = not result.external and run is not None and run.plan.scheme in ("cv", "holdout")
    items = [
        disclaimer(),
        internal
        and tr("Validation was internal. Performance in another place or time may be worse."),
        tr("The intervals do not allow for choices that were made after seeing results."),
        tr(
            "The program cannot know, and the authors must add: the background and aims; the "
            "setting, dates and eligibility; how and when the outcome and predictors were "
            "measured; why the sample is large enough; fairness across groups; ethics, funding, "
            "registration and patient involvement; and how the model would be used in care."
        ),
    ]
    return [Bullets([item for item in items if item])]


def _repeating(result: Result, held_as: str | None) -> list[Block]:
    run = result.run
    # Of many classes `train` refuses what the window sets for the focus class.
    operating = result.operating
    refused = len(result.classes) > 2 and (
        operating.miss_cost != 1 or operating.risk_groups.boundaries
    )
    arguments = None if refused or result.picked_round else train_arguments(result.public_study)
    model_name = file_argument(held_as or "model" + SUFFIX)
    if arguments:
        text = tr("In a folder that holds the data, these commands repeat the run and its report:")
        train, model_name = [*arguments, "--save", _REPEATED], _REPEATED
    else:
        text = tr("In the folder of the saved model, with the data where it was then:")
        if held_as is None:
            text = tr("Save the model as {name}, and run these commands in its folder:")
        train = ["--study", model_name]
    report = ["report", model_name, "--out", "repeated.html"]
    if arguments and result.public_study.card_size != Study().card_size:
        report += ["--card-size", str(result.public_study.card_size)]
    lines = [["train", *train], report]
    if result.external:
        lines.append(["evaluate", "FILE", "--model", model_name])
    commands = "\n".join(map(command_line, lines))
    notes = [
        run
        and run.stop_reason == "stopped"
        and tr("This run was stopped by hand. The commands run it to its end."),
        run
        and not Path(run.study.data.path).is_file()
        and tr("The data is not in a file at present. Save it as one, and train on that."),
        result.external
        and tr("Only the last gives the metrics above. FILE is the validated file."),
    ]
    return [
        Paragraph(text.format(name=model_name)),
        Paragraph(commands, "code"),
        *(Paragraph(note, "note") for note in notes if isinstance(note, str)),
    ]
