"""From the user's choices to the rows and columns of a study."""

from .opening import open_cohort
from .record import Cohort

__all__ = ["Cohort", "open_cohort"]
