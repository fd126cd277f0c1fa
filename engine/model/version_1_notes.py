"""Sentences that version 1 model files hold, and that the program no longer writes.

Nothing imports them. They stand here so that the catalogues keep their translations.
"""

from ..language import tr

NOTES = (
    tr("Rows that are also in the training file, and flatter the results: {count:,}."),
    tr("Rows of patients who are also in the training file: {count:,}."),
    tr("Duplicate rows, which repeat an earlier row and stay in: {count:,}."),
    tr("The header has {names} names for {cells} columns. The last were named by position."),
    tr("Rows of column totals, which were skipped: {count:,}."),
    tr("{rows}, {shared:,} of them identical to training rows"),
    tr("{count:,} rows have no date, and neither train nor judge."),
    tr("{count:,} later rows do not judge: their patients have earlier rows."),
    tr("{count:,} rows have no site: they train, and do not judge."),
    tr("Still in the model, and perhaps known only afterwards: {names}."),
    tr("{count:,} suspect rows were left out of training, and are still judged."),
    tr(
        "The kept model leaves out {count:,} suspect rows. The folds do not, so the figures do not "
        "show what that changes: a hold-out or a test file would."
    ),
)
