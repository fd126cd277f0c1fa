"""How well a run fits its own rows, to set beside its validation."""

from weakref import WeakKeyDictionary

from ..evaluation.classes import predicted_classes
from ..evaluation.sampling import Sampling
from ..study import Operating
from ..training.packing import unpacked
from ..training.run import Run

# Only the last answer for each run is kept: the risks of every run's rows would fill the memory.
_KNOWN: WeakKeyDictionary[Run, tuple[object, float]] = WeakKeyDictionary()


def training_error(run: Run, number: int | None, operating: Operating, cutoff: float) -> float:
    """At a round (None is Auto) and a cut-off, as the Decision page counts it. It scores rows."""
    asked = number, operating.prevalence, operating.focus, cutoff
    known = _KNOWN.get(run)
    if known is None or known[0] != asked:
        rows = unpacked(run).training_at(number)
        wrong = predicted_classes(rows, operating, cutoff) != rows.labels
        known = _KNOWN[run] = asked, Sampling.of(rows).mean(wrong)
    return known[1]
