"""The commands that repeat a report."""

from pathlib import Path

from ..language import tr
from ..model.file import SUFFIX
from ..study import Study
from .command import command_line, file_argument, train_arguments
from .document import Block, Paragraph
from .material import Material

_REPEATED = "repeated" + SUFFIX


def repeating_blocks(material: Material) -> list[Block]:
    result, run, held_as = material.result, material.result.run, material.model_name
    if result.updates:
        text = tr("The project holds the cohorts and each update. Report that file to repeat this.")
        return [Paragraph(text)]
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
    report += [f"--subgroups={name}" for name in material.subgroups]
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
        (material.compares or material.checkup)
        and tr(
            "Comparisons and cohorts are kept in the project. To repeat them, report that file."
        ),
        result.external
        and tr("Only the last gives the metrics above. FILE is the validated file."),
    ]
    return [
        Paragraph(text.format(name=model_name)),
        Paragraph(commands, "code"),
        *(Paragraph(note, "note") for note in notes if isinstance(note, str)),
    ]
