"""What the points card loses against the full model, on the panel of public tables.

Run from the checkout: python -m tests.benchmarks.card
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from engine.evaluation.assessment import Assessment
from engine.explain.card_validation import make_card, validate_card
from engine.study import DataChoices, Study
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end

PANEL = Path(__file__).parents[3] / "shared" / "data" / "panel"
MOST_LOSS = 0.02


def measure(path, size, seed):
    """The cross-validated AUC of the default model and of its card, and the card's lines."""
    study = Study(DataChoices(str(path), outcome="outcome"), seed=seed)
    run = train_to_the_end(open_cohort(study.data), study)
    card = make_card(run, None, 1, size)
    explanation = validate_card(card, size, run, None, Assessment(run.validation_at(None)))
    return (
        explanation.model.value,
        explanation.card.value,
        sum(len(item.bands) for item in card.items),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    paths = sorted(PANEL.glob("*.csv"))
    if not paths:
        sys.exit(f"There are no tables in {PANEL}.")
    print(f"{'table':<20}{'model':>7}{'card':>7}{'loss':>8}{'lines':>7}")
    losses = []
    for path in paths:
        runs = [measure(path, given.size, seed) for seed in range(given.seeds)]
        model, card, lines = np.mean(runs, axis=0)
        losses.append(model - card)
        print(f"{path.stem:<20}{model:7.3f}{card:7.3f}{losses[-1]:8.3f}{lines:7.0f}")
    print(f"Mean loss at {given.size} predictors: {np.mean(losses):.4f} (aim: {MOST_LOSS} at 8)")
    return int(given.size >= 8 and np.mean(losses) > MOST_LOSS)


if __name__ == "__main__":
    sys.exit(main())
