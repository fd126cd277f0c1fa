"""The report, section by section, after the items of TRIPOD+AI that a program can know."""

from datetime import date
from pathlib import Path

from ..boosting.rules import RULES
from ..evaluation.figure import Figure
from ..evaluation.wording import choice_cautions, evidence_cautions
from ..language import tr
from ..model.explaining.card_fit import fit_card
from ..model.explaining.effect_chart import effect_chart
from ..model.explaining.effect_words import (
    effect_notes,
    effect_sentence,
    identifier_text,
    importance_terms,
    importance_text,
    unused_text,
)
from ..model.file import SUFFIX
from ..progress import Progress, silent
from ..study import Study
from ..tables.table import listed
from ..teaching.margins import untrained_text
from ..training.card import judge_card
from .card import CardSheet, disclaimer
from .command import command_line, file_argument, train_arguments
from .data import data_blocks, predictor_blocks
from .document import Block, Bullets, Document, Grid, Paragraph, Plate, Plates, Section
from .method import method_text, program, validation_text
from .performance import cutoff_blocks, figures_of, performance_blocks, reason_text
from .subject import Subject, file_name

MOST_RANKED = 20
MOST_DRAWN = 12
_SUMMARY_FIGURES = ("auc", "calibration_slope", "sensitivity", "specificity")
_SUMMARY_FIGURES_OF_MANY = ("error", "macro_f1", "class_auc")
_REPEATED = "repeated" + SUFFIX


def make_report(subject: Subject, progress: Progress = silent) -> Document:
    progress(tr("Working out the figures"), 0)
    figures = figures_of(subject)
    method: list[Block] = [Paragraph(method_text(subject)), Paragraph(validation_text(subject))]
    contents = [
        (tr("Summary"), "2", _summary(subject, figures)),
        (tr("Data and exclusions"), "5a, 6b, 7, 8a, 9a, 20a, 21", data_blocks(subject)),
        (tr("Predictors and missing values"), "11, 20b", predictor_blocks(subject, progress)),
        (tr("Method and validation"), "12, 13", method),
        (tr("Performance"), "23a", performance_blocks(subject, figures)),
        (tr("The cut-off"), "15", cutoff_blocks(subject)),
        (tr("Effects"), "22", _effects(subject)),
        (card_title := tr("Points card"), "22", _card(subject, progress)),
        (tr("Limitations"), "26", _limitations(subject)),
        (tr("Repeating this analysis"), "18f", _repeating(subject)),
    ]
    sections = [
        Section(
            title, blocks, f"TRIPOD+AI {items}", own_page=title == card_title and len(blocks) > 1
        )
        for title, items, blocks in contents
        if blocks
    ]
    outcome = subject.saved.model.outcome.name
    subtitle = tr("From {file}. Written on {day} by {program}.").format(
        file=file_name(subject.saved.study.data.path), day=date.today(), program=program()
    )
    title = tr("A prediction model for {outcome}").format(outcome=outcome)
    return Document(title, subtitle, sections, disclaimer())


def _summary(subject: Subject, figures: list[Figure]) -> list[Block]:
    saved, many = subject.saved, len(subject.classes) > 2
    model = saved.model
    predicts = tr("{name}: the risk of “{event}”")
    if many:
        predicts = tr("{name}: {count} classes. Curves, effects and the card are for “{event}”.")
    standing = tr("{rule}, {round:,} rounds")
    if saved.picked_round is not None:
        standing = tr("{rule}, at round {round:,} (picked by hand)")
    learnt = tr("{rows:,} rows and {count:,} candidate predictors")
    keys = _SUMMARY_FIGURES_OF_MANY if many else _SUMMARY_FIGURES
    with_interval = tr("{value} (95 % interval {interval})")
    rows = [
        (
            tr("Predicts"),
            predicts.format(
                name=model.outcome.name, event=subject.event, count=len(subject.classes)
            ),
        ),
        (tr("Learnt from"), learnt.format(rows=saved.training_rows, count=len(model.features))),
        (tr("Model"), standing.format(rule=RULES[model.rule].title, round=len(model.rounds))),
        (tr("Operating point"), reason_text(subject)),
        (tr("Judged on"), subject.judged_on or tr("no held-out rows")),
    ]
    for figure in (figure for figure in figures if figure.key in keys):
        text = with_interval.format(value=figure.value_text, interval=figure.interval_text)
        rows.append((figure.name, text if figure.interval else figure.value_text))
    return [*(Paragraph(text, "warning") for text in _warnings(subject)), Grid((), rows)]


def _warnings(subject: Subject) -> list[str]:
    saved, run, found = subject.saved, subject.run, []
    if run is None:
        found.append(
            tr(
                "The study could not be run again on its data, so this report gives only what the "
                "model file holds: no table of the predictors, and no points card."
            )
        )
    if subject.assessment and subject.point and not subject.external:
        found += [caution.text for caution in choice_cautions(subject.assessment, subject.point)]
    else:
        if saved.exploratory:
            found.append(
                tr("Exploratory: the round or the cut-off was picked with results in view.")
            )
        if not saved.model.calibrated:
            found.append(
                tr("The risks are uncalibrated: they rank the cases, but are not probabilities.")
            )
    if subject.external and not subject.external.held_out:
        found.append(tr("The judged file holds training rows, so the figures flatter the model."))
    if subject.assessment:
        found += [caution.text for caution in evidence_cautions(subject.assessment)]
    elif subject.judged_on is None:
        found.append(tr("This model has not been judged on held-out rows at this cut-off."))
    if saved.study.data.untrained_rows and not subject.external:
        found.append(untrained_text(len(saved.study.data.untrained_rows), run))
    if run and run.cohort.suspects:
        text = tr(
            "These predictors stayed in, and may be known only after the outcome. If so, the "
            "figures are too good: {names}."
        )
        found.append(text.format(names=listed(run.cohort.suspects, 30)))
    return found


def _effects(subject: Subject) -> list[Block]:
    effects, features = subject.effects, subject.saved.model.features
    ranked = list(effects.importances)[:MOST_RANKED]
    name, meaning = importance_terms(effects)
    rows = [
        (str(rank), features[feature].name, importance_text(effects, feature))
        for rank, feature in enumerate(ranked, start=1)
    ]
    caption = tr("The {count} most important predictors").format(count=len(ranked))
    whole = tr("The saved model file specifies the model in full: share it with this report.")
    blocks: list[Block] = [
        Paragraph(f"{unused_text(effects)} {effects.obstacle or effect_notes(effects)} {whole}"),
        Grid((tr("Rank"), tr("Predictor"), name), rows, (2,), caption),
        Paragraph(f"{name}: {meaning}", "note"),
    ]
    if effects.obstacle is None:
        named = [each for each in ranked if features[each].name not in subject.identifiers]
        if withheld := [features[each].name for each in ranked if each not in named]:
            unknown = tr(
                "The values of {names} are withheld. The analyst brought them in by hand, and "
                "without the data they cannot be told from identifiers."
            ).format(names=listed(withheld))
            text = identifier_text(withheld) if subject.run else unknown
            blocks.append(Paragraph(text, "warning"))
        drawn = map(effects.of, named[:MOST_DRAWN])
        plates = [Plate(effect_chart(e, subject.event), effect_sentence(effects, e)) for e in drawn]
        blocks.append(Plates(plates))
    return blocks


def _card(subject: Subject, progress: Progress) -> list[Block]:
    saved, run, rows = subject.saved, subject.run, subject.effects.rows
    if run is None or rows is None:
        return []
    size, number = saved.study.card_size, saved.picked_round
    card, verdict = fit_card(rows, size), None
    if subject.assessment:
        verdict = judge_card(card, size, run, number, subject.assessment, progress)
    sheet = CardSheet(card, verdict, run, number, saved.study.operating, saved.cutoff)
    method = tr(
        "The card imitates the full model: up to {size} predictors, cut at round numbers, were "
        "chosen and weighted by forward least squares on the model's log-odds in its training "
        "rows, and the weights were rounded to whole points."
    )
    return [Paragraph(method.format(size=size), "note"), *sheet.blocks()]


def _limitations(subject: Subject) -> list[Block]:
    run = subject.run
    internal = not subject.external and run is not None and run.plan.scheme in ("cv", "holdout")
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


def _repeating(subject: Subject) -> list[Block]:
    saved, run = subject.saved, subject.run
    arguments = train_arguments(saved.study) if saved.picked_round is None else None
    model_name = file_argument(subject.model_name or "model" + SUFFIX)
    if arguments:
        text = tr("In a folder that holds the data, these commands repeat the run and its report:")
        train, model_name = [*arguments, "--save", _REPEATED], _REPEATED
    else:
        text = tr("In the folder of the saved model, with the data where it was then:")
        if subject.model_name is None:
            text = tr("Save the model as {name}, and run these commands in its folder:")
        train = ["--study", model_name]
    report = ["report", model_name, "--out", "repeated.html"]
    if arguments and saved.study.card_size != Study().card_size:
        report += ["--card-size", str(saved.study.card_size)]
    lines = [["train", *train], report]
    if subject.external:
        lines.append(["evaluate", "FILE", "--model", model_name])
    commands = "\n".join(map(command_line, lines))
    notes = [
        run
        and run.stop_reason == "stopped"
        and tr("This run was stopped by hand. The commands run it to its end."),
        run
        and not Path(run.study.data.path).is_file()
        and tr("The data is not in a file at present. Save it as one, and train on that."),
        subject.external and tr("Only the last gives the figures above. FILE is the judged file."),
    ]
    return [
        Paragraph(text.format(name=model_name)),
        Paragraph(commands, "code"),
        *(Paragraph(note, "note") for note in notes if isinstance(note, str)),
    ]
