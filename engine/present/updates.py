"""Updated models in words: their names, and what each came from."""

from collections.abc import Sequence

from ..language import tr
from ..model.file import Remedy, Update
from ..updating.records import KeptUpdate
from .runs import unused_name


def frozen_name() -> str:
    return tr("Frozen model")


def remedy_terms() -> dict[Remedy, tuple[str, str]]:
    """From the least change to the most: each remedy's command, and what it does."""
    return {
        "level": (
            tr("Correct the level"),
            tr(
                "Move every risk up or down, so that the mean is right. The order of patients "
                "stays."
            ),
        ),
        "slope": (
            tr("Correct the slope too"),
            tr("Also draw the risks together or spread them out. The order of patients stays."),
        ),
        "retrain": (
            tr("Retrain on old and new"),
            tr("Train again, with the same choices, on the old and the new patients together."),
        ),
    }


def update_name(update: Update) -> str:
    names: dict[Remedy, str] = {
        "level": tr("Level corrected on {file}"),
        "slope": tr("Slope corrected on {file}"),
        "retrain": tr("Retrained with {file}"),
    }
    return names[update.remedy].format(file=update.file)


def update_names(updates: Sequence[KeptUpdate]) -> list[str]:
    names: list[str] = []
    for kept in updates:
        names.append(unused_name(update_name(kept.saved.updates[-1]), names))
    return names


def update_text(update: Update) -> str:
    """For a methods section."""
    texts: dict[Remedy, str] = {
        "level": tr(
            "On {day} the model was recalibrated in the large on {rows:,} rows of {file}: its "
            "intercept was estimated anew."
        ),
        "slope": tr(
            "On {day} the model was recalibrated on {rows:,} rows of {file}: its intercept and "
            "slope were estimated anew, by logistic regression."
        ),
        "retrain": tr(
            "On {day} the model was trained again, with the same choices, on its earlier rows and "
            "{rows:,} rows of {file} together. Its intercept was then set by the new rows alone."
        ),
    }
    text = texts[update.remedy].format(day=update.day, rows=update.rows, file=update.file)
    if len(update.slopes) != 1:
        return text
    line = tr("The new log-odds are {slope:.3f} × the old {intercept:+.3f}.")
    return f"{text} {line.format(slope=update.slopes[0], intercept=update.intercepts[0])}"
