"""Which Stumpwise this is."""

from importlib.metadata import PackageNotFoundError, version


def program() -> str:
    try:
        return f"Stumpwise {version('stumpwise')}"
    except PackageNotFoundError:  # run from a checkout that was never installed
        return "Stumpwise"
