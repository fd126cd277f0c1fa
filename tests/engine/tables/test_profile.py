import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.study import DataChoices, RowFilter
from engine.tables.cohort import Cohort, open_cohort
from engine.tables.profile import MOST_BARS, event_candidates, profile
from engine.tables.source import pasted_source
from engine.tables.table import Column, Table

TEXT = "ward,pulse,end\neast,60,no\neast,,yes\nwest,80,yes\nwest,60,yes\n,70,no\neast,90,\n"


def opened(text=TEXT, **choices):
    return open_cohort(DataChoices("cells", **choices), sources=[pasted_source("cells", text)])


def alone(values, kind="number", levels=()):
    column = Column("x", kind, np.array(values, float), levels)
    return profile(Cohort(DataChoices(), Table((column,)), {}), column)


def test_bars_count_the_rows_in_use_by_class():
    cohort = opened()
    pulse, ward = (profile(cohort, cohort.table.column(name)) for name in ("pulse", "ward"))
    assert (pulse.names, pulse.counts.tolist()) == (("60", "70", "80"), [[1, 1], [1, 0], [0, 1]])
    assert (pulse.blanks.tolist(), pulse.missing_share) == ([0, 1], pytest.approx(1 / 6))
    assert (ward.names, ward.counts.tolist()) == (("east", "west"), [[1, 1], [0, 2]])


def test_an_outlier_does_not_squeeze_the_bands():
    found = alone([*np.arange(1000) / 10, 1e9])
    assert found.names == ("< 20", "20 – <40", "40 – <60", "60 – <80", "≥ 80")
    assert found.counts.ravel().tolist() == [200, 200, 200, 200, 201]


def test_the_rarest_levels_share_a_bar():
    found = alone([*range(30), 29, 29], "category", tuple(f"L{n}" for n in range(30)))
    assert (found.names[-2:], found.counts[-2:].ravel().tolist()) == (("L29", "21 others"), [3, 21])


def test_dates_are_banded_at_whole_days_and_an_empty_column_has_no_bars():
    assert alone(np.linspace(0, 2.9, 50), "date").names[:2] == (
        "before 1970-01-02",
        "from 1970-01-02",
    )
    empty = alone([np.nan, np.nan])
    assert (empty.names, empty.missing_share, empty.blanks.tolist()) == ((), 1, [2])


tenths = st.integers(-50, 50).map(lambda n: n / 10)


@given(st.lists(tenths, min_size=40) | st.lists(st.floats(-1e300, 1e300), min_size=1))
def test_each_band_holds_what_its_name_says(values):
    found = alone(values)
    assert found.counts.sum() == len(values)
    assert len(found.names) <= MOST_BARS
    for name, count in zip(found.names, found.counts.ravel(), strict=True):
        if band := re.fullmatch(r"(?:(\S+) – )?< ?(\S+)|≥ (\S+)", name):
            low, high = float(band[1] or band[3] or "-inf"), float(band[2] or "inf")
            assert count == sum(low <= value < high for value in values)


def test_an_event_stays_on_offer_when_the_filter_empties_it():
    assert event_candidates(opened()) == {"no": 2, "yes": 3}
    only_no = opened(events=("yes",), filters=(RowFilter("pulse", "is", "70"),))
    assert event_candidates(only_no) == {"no": 1, "yes": 0}


def test_a_measurement_offers_no_events():
    text = "a,b\n" + "".join(f"{n % 3},{n * 1.5}\n" for n in range(80))
    assert event_candidates(opened(text, outcome="b")) == {}
