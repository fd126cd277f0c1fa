"""The reader's language. Each but English has a catalogue in resources/translations."""

import ctypes
import json
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}  # each in its own words
VARIABLE = "STUMPWISE_LANGUAGE"
TRANSLATIONS = Path(__file__).parents[1] / "resources" / "translations"

_language = "en"
_spoken = ContextVar("spoken", default="")


def tr(text: str) -> str:
    """Translate a literal. Fill in its `{fields}` afterwards, with `format`."""
    return catalogue(language()).get(text, text)


def language() -> str:
    return _spoken.get() or _language


def language_tag() -> str:
    """As web pages and Word write it: zh-CN."""
    return language().replace("_", "-")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Another language for a while, on this thread only."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def set_language(code: str) -> None:
    """Call it before other modules load: they translate their titles as they do."""
    global _language
    _language = code


@cache
def catalogue(code: str) -> dict[str, str]:
    """Each English text with its translation."""
    return {} if code == "en" else json.loads((TRANSLATIONS / f"{code}.json").read_bytes())


def nearest_language(name: str) -> str:
    """The one of `LANGUAGES` for a locale's name, such as zh_SG.UTF-8 or zh-Hans-CN."""
    return next((code for code in LANGUAGES if name.lower().startswith(code[:2])), "en")


def system_language() -> str:
    if sys.platform == "win32":  # its display language, which need not be that of its formats
        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        names = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        name = next(filter(None, names), "")
    return nearest_language(name)
