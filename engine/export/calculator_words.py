"""The calculator's fixed text. Its script fills in each {field}."""

from ..language import tr


def page_words() -> dict[str, str]:
    return {
        "patient": tr("The patient"),
        "howTo": tr(
            "An empty field counts as average. “Not measured” says that no value exists, which can "
            "itself change the risk. Beside each number is the range that the model learnt from."
        ),
        "notEntered": tr("Not entered"),
        "unmeasured": tr("Not measured"),
        "reset": tr("Clear"),
        "print": tr("Print"),
        "reasons": tr("Main reasons, against the average patient"),
        "entered": tr("What was entered"),
        "about": tr("About this model"),
        "noScript": tr("This calculator needs JavaScript. Open the file in a web browser."),
    }


def script_words() -> dict[str, str]:
    return {
        "risk": tr("{risk} risk of “{event}”"),
        "noRisk": tr("Risk not worked out"),
        "enter": tr("Enter what is known of the patient."),
        "correct": tr("Correct the value, or empty its field."),
        "incomplete": tr("(not all entered)"),
        "span": tr(
            "Empty fields count as average. Once all is entered, the risk could be from {low} to "
            "{high}."
        ),
        "spanAcross": tr(
            "Empty fields count as average. Once all is entered, the risk could be from {low} to "
            "{high}, across the cut-off."
        ),
        "ofHundred": tr("Of 100 such patients, about {count} would have the outcome “{event}”."),
        "fewest": tr("Of 100 such patients, fewer than 1 would have the outcome “{event}”."),
        "most": tr("Of 100 such patients, more than 99 would have the outcome “{event}”."),
        "raises": tr("raises, odds × {factor}"),
        "lowers": tr("lowers, odds × {factor}"),
        "more": tr("And {count} more."),
        "notMeasured": tr("not measured"),
        "notNumber": tr('"{name}" needs a number, and "{text}" is not one.'),
        "notDate": tr('"{name}" needs a date such as 2024-03-31, and "{text}" is not one.'),
        "notReading": tr('"{name}" needs two numbers such as 120/80, and "{text}" is not that.'),
        "twoWays": tr(
            'In "{name}", {text} could be read in two ways. Leave out thousands marks, or use the '
            "other decimal mark."
        ),
    }
