"""The time between two dates, which are days since 1970."""

import numpy as np

from ...arrays import Floats, Ints

_SECONDS = 86_400
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_897  # of the years 1 to 9999


def within_calendar(days: Floats) -> Floats:
    """Blank wherever arithmetic has left the calendar."""
    return np.where((days >= _FIRST_DAY) & (days < _LAST_DAY), days, np.nan)


def days_between(start: Floats, end: Floats) -> Floats:
    """To the second, so that 48 hours are exactly 2 days."""
    return np.asarray(np.rint((end - start) * _SECONDS) / _SECONDS)


def months_between(start: Floats, end: Floats) -> Floats:
    """Calendar months and the share of the next, so that an age is whole on the birthday.

    Times of day are left out. A month after 31 January is the last day of February.
    """
    both = np.floor(within_calendar(np.stack(np.broadcast_arrays(start, end))))
    known = ~np.isnan(both).any(axis=0)
    months = np.full(known.shape, np.nan)
    if not known.any():
        return months
    first, last = days = both[:, known].astype(np.int64)
    # The first day of each month in reach, and the month of each day, to look both up quickly.
    low, high = np.array([days.min(), days.max()], "M8[D]").astype("M8[M]").astype(np.int64)
    starts = np.arange(low - 1, high + 3).astype("M8[M]").astype("M8[D]").astype(np.int64)
    month_of = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    from_month, month = month_of[first - starts[0]], month_of[last - starts[0]]
    day = first - starts[from_month]

    def same_day_in(which: Ints) -> Ints:
        return np.asarray(np.minimum(starts[which] + day, starts[which + 1] - 1))

    month -= same_day_in(month) > last
    before, after = same_day_in(month), same_day_in(month + 1)
    months[known] = month - from_month + (last - before) / (after - before)
    return months
