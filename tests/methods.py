"""Any settings, for property tests."""

from functools import partial
from typing import get_args

from hypothesis import strategies as st

from engine.study import MAX_DEPTH, Criterion, Method, Preset, RuleName, Thresholds

methods = partial(
    st.builds,
    Method,
    preset=st.sampled_from(get_args(Preset)),
    rule=st.sampled_from(get_args(RuleName)),
    depth=st.integers(1, MAX_DEPTH),
    rounds=st.integers(1, 8),
    thresholds=st.sampled_from(get_args(Thresholds)),
    criterion=st.sampled_from(get_args(Criterion)),
    resample=st.booleans(),
    calibrate=st.booleans(),
)
