"""A model file gives a number's range rounded outwards, never one patient's own value."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.model.features import describe
from tests.tables import column_of

VALUES = st.lists(
    st.integers(-(10**9), 10**9).filter(lambda n: abs(n) > 200), min_size=2, unique=True
)


@given(VALUES, st.sampled_from([1, 0.1, 0.01, 1e-6]), st.sampled_from([1, 6]))
def test_the_range_holds_every_value_and_neither_end_is_a_patients(values, unit, visits):
    values = (np.array(values) * unit).round(6)
    groups = np.arange(len(values)).repeat(visits)
    feature = describe(column_of("x", values.repeat(visits)), groups)
    assert feature.low < values.min() and values.max() < feature.high
    assert feature.high - feature.low <= 3 * np.ptp(values) + 2


def test_an_end_that_many_share_is_nobodys_own():
    feature = describe(column_of("score", [3, 15, 9] * 10), None)
    assert (feature.low, feature.high) == (3, 15)
