"""The TRIPOD+AI checklist by item number. The topics are short reminders, not its wording."""

from collections.abc import Mapping

from ..language import tr
from .document import Block, Grid, Paragraph


def checklist_blocks(titles: Mapping[str, str]) -> list[Block]:
    """`titles` are those of the sections that this report has, by key."""
    rows = []
    for number, topic, keys, whole in _items():
        places = "; ".join(titles[key] for key in keys.split() if key in titles)
        left = tr("Must answer") if not places else "" if whole else tr("Must complete")
        rows.append((number, topic, places, left))
    text = tr(
        "The numbers are those of TRIPOD+AI (Collins and others, BMJ 2024;385:e078378). The "
        "topics are only reminders: read each item in the statement itself."
    )
    header = tr("Item"), tr("Topic"), tr("Section of this report"), tr("The authors")
    return [Paragraph(text), Grid(header, rows, caption=tr("Where each item is answered"))]


def _items() -> list[tuple[str, str, str, bool]]:
    """Each number and topic, the sections that speak to it, and whether they answer it in full."""
    return [
        ("1", tr("Title: the kind of study, who it is for, and the outcome"), "", False),
        ("2", tr("Abstract"), "summary", False),
        ("3a", tr("Clinical background, and the models that exist already"), "", False),
        ("3b", tr("Who the model is for, and who would use it at what point in care"), "", False),
        ("3c", tr("Health inequalities that are known"), "", False),
        ("4", tr("Aims"), "", False),
        ("5a", tr("Where the data came from, and whom they stand for"), "data", False),
        ("5b", tr("Dates of recruitment and follow-up"), "", False),
        ("6a", tr("Setting and centres"), "", False),
        ("6b", tr("Who was eligible"), "data", False),
        ("6c", tr("Treatments that were given"), "", False),
        ("7", tr("Cleaning and checking of the data"), "data", False),
        ("8a", tr("The outcome and its horizon, and how it was established"), "data", False),
        ("8b", tr("Who judged the outcome"), "", False),
        ("8c", tr("Whether the outcome was judged blind"), "", False),
        ("9a", tr("How the candidate predictors were picked"), "data", False),
        ("9b", tr("What each predictor is, and when it was measured"), "patients", False),
        ("9c", tr("Who judged the predictors"), "", False),
        ("10", tr("Why the sample is large enough"), "checks data", False),
        ("11", tr("What was done about missing values"), "patients", True),
        ("12a", tr("How the rows were divided between training and validation"), "method", True),
        ("12b", tr("The form in which predictors entered the model"), "method", True),
        (
            "12c",
            tr("The kind of model, its fitting and tuning, and why it was chosen"),
            "method rounds",
            False,
        ),
        ("12d", tr("How differences between centres were dealt with"), "", False),
        (
            "12e",
            tr("The metrics and plots that were used, and why"),
            "method performance comparisons",
            False,
        ),
        ("12f", tr("How the model was updated, if it was"), "updating", True),
        ("12g", tr("How the validated risks were calculated"), "method", True),
        ("13", tr("What was done about a rare outcome"), "method", True),
        ("14", tr("What was done to make the model fair"), "subgroups", False),
        (
            "15",
            tr("What the model gives, and where its cut-offs come from"),
            "cutoff risk-groups",
            True,
        ),
        ("16", tr("How the validation data differ from the training data"), "cohorts", False),
        ("17", tr("Ethics and consent"), "", False),
        ("18a", tr("Funding"), "", False),
        ("18b", tr("Competing interests"), "", False),
        ("18c", tr("Where the protocol is"), "", False),
        ("18d", tr("Registration"), "", False),
        ("18e", tr("Whether the data can be had"), "", False),
        ("18f", tr("Whether the code can be had"), "repeating", False),
        ("19", tr("The part that patients and the public took"), "", False),
        ("20a", tr("The flow of patients, with their outcomes"), "data", True),
        ("20b", tr("What the patients were like"), "patients", False),
        ("20c", tr("Validation patients beside those of training"), "cohorts", True),
        ("21", tr("Patients and events in each analysis"), "data", True),
        ("22", tr("The whole model, and the terms of its use"), "effects card", False),
        ("23a", tr("Performance with intervals, in subgroups too"), "performance subgroups", True),
        ("23b", tr("How performance varies between centres"), "subgroups", False),
        ("24", tr("The updated model and its performance, if there is one"), "updating", True),
        ("25", tr("What the results mean"), "", False),
        ("26", tr("Limitations"), "checks limitations", False),
        ("27a", tr("What to do in use about a poor or missing value"), "patients", False),
        ("27b", tr("What users must do and know"), "", False),
        ("27c", tr("Research that should follow"), "", False),
    ]
