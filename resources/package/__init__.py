"""Stumpwise as a library. The wheel installs this file as `stumpwise/__init__.py`."""

from importlib import import_module
from importlib.util import find_spec

__all__ = ["StumpwiseClassifier"]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that the window and the commands do not wait for scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # An editable install leaves `engine` in the checkout, outside this package.
    home = ".engine.estimator" if find_spec(".engine", __name__) else "engine.estimator"
    return getattr(import_module(home, __name__), name)
