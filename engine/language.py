"""One door for all text that users read, so that the window can hand it to Qt's translator."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def tr(text: str) -> str:
    """Translate a literal. Fill in its `{fields}` afterwards, with `format`."""
    return _translate(text)


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate
