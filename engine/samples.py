"""The bundled tables, each with a study that is ready to train. data/README.md has the sources."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from .language import tr
from .study import PRESETS, DataChoices, FollowUp, Operating, Study, Validation

FOLDER = Path(__file__).resolve().parents[1] / "data"


class Sample(NamedTuple):
    title: str
    description: str
    credit: str
    study: Study


def samples() -> tuple[Sample, ...]:
    return (_the_books_study(), *_real_tables(), *_teaching_examples())


def _data(name: str, outcome: str, *events: str) -> DataChoices:
    return DataChoices(str(FOLDER / f"{name}.csv"), outcome=outcome, events=events)


def _the_books_study() -> Sample:
    # The book wrote missing values as 0 and learnt from them as numbers, so no code is guessed.
    data = replace(
        _data("horse_colic_book_training", "Outcome", "lived"),
        test_path=str(FOLDER / "horse_colic_book_test.csv"),
        guess_missing_codes=False,
    )
    return Sample(
        tr("Horse colic, as in the book"),
        tr("Textbook AdaBoost on 299 horses, tested on 67 more. See it learn, and then overfit."),
        tr("Mary McLeish and Matt Cecile; prepared by Peter Harrington"),
        Study(data, replace(PRESETS["textbook"], rounds=1000)),
    )


def _real_tables() -> tuple[Sample, ...]:
    five_years = FollowUp("Follow-up (years)", 5, competing=("transplant",))
    return (
        Sample(
            tr("Horse colic"),
            tr("Which of 300 horses will die? The same signs in words, with their gaps."),
            tr("Mary McLeish and Matt Cecile, University of Guelph"),
            Study(_data("horse_colic", "Outcome", "died")),
        ),
        Sample(
            tr("Wisconsin breast cancer"),
            tr("Which of 569 lumps are malignant? Thirty measurements of cell nuclei."),
            tr("William Wolberg, Nick Street and Olvi Mangasarian, University of Wisconsin"),
            Study(_data("wisconsin", "Diagnosis", "malignant")),
        ),
        Sample(
            tr("Biliary cirrhosis"),
            tr("Who will die within five years? 418 patients, followed for different times."),
            tr("Dickson, Grambsch, Fleming, Fisher and Langworthy, Mayo Clinic"),
            Study(replace(_data("biliary_cirrhosis", "Status", "died"), follow_up=five_years)),
        ),
        Sample(
            tr("German credit"),
            tr("Which of 1,000 loans are bad? Missing one costs as much as five false alarms."),
            tr("Hans Hofmann, University of Hamburg. Some category names are known to be wrong"),
            Study(_data("german_credit", "Credit", "bad"), operating=Operating(miss_cost=5.0)),
        ),
        Sample(
            tr("Iris"),
            tr("An outcome with three classes: the species of 150 flowers, from four lengths."),
            tr("Edgar Anderson and Ronald Fisher"),
            Study(_data("iris", "Species")),
        ),
    )


def _teaching_examples() -> tuple[Sample, ...]:
    textbook = PRESETS["textbook"]
    exact = replace(textbook, thresholds="exact")
    too_few_to_hold_out = Validation(scheme="none")
    return (
        Sample(
            tr("Five points"),
            tr("AdaBoost at its smallest: three rounds that you can check on paper."),
            tr("Peter Harrington, Machine Learning in Action"),
            Study(_data("five_points", "Class", "plus"), textbook, too_few_to_hold_out),
        ),
        Sample(
            tr("Ten points"),
            tr("Ten points on a line. See the weights move to the ones predicted wrongly."),
            tr("Li Hang, Statistical Learning Methods"),
            Study(_data("ten_points", "Class", "plus"), exact, too_few_to_hold_out),
        ),
        Sample(
            tr("Two moons"),
            tr("Two interlocking crescents. Watch 100 straight cuts build a curved boundary."),
            tr("Generated with scikit-learn"),
            Study(
                _data("two_moons", "Moon", "lower"), replace(exact, criterion="gini", rounds=100)
            ),
        ),
    )
