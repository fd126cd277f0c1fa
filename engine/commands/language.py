"""--language, which is read before any other option so that their help is in that language."""

import argparse
import os
from collections.abc import Sequence

from ..language import LANGUAGES, VARIABLE, nearest_language, system_language, tr


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language", choices=LANGUAGES, help=tr("else the system's; zh_CN is machine-translated")
    )


def asked_language(arguments: Sequence[str]) -> str | None:
    """From the option or the environment. The full parser refuses an unknown one later."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?")
    name = parser.parse_known_args(arguments)[0].language or os.environ.get(VARIABLE)
    return nearest_language(name) if name else None


def is_for_programs(arguments: Sequence[str]) -> bool:
    """JSON is the same on every computer, so a command whose product it is runs in English."""
    return "--json" in arguments and arguments[0] not in ("report", "export")


def command_language(arguments: Sequence[str]) -> str:
    return "en" if is_for_programs(arguments) else asked_language(arguments) or system_language()


def translate_argparse() -> None:
    """argparse hands its own phrases to a function named `_`, but ships no translation of them."""
    phrases = {
        "usage: ": tr("usage: "),
        "options": tr("options"),
        "positional arguments": tr("positional arguments"),
        "show this help message and exit": tr("show this help message and exit"),
        "unrecognized arguments: %s": tr("unrecognized arguments: %s"),
        "the following arguments are required: %s": tr("the following arguments are required: %s"),
        "one of the arguments %s is required": tr("one of the arguments %s is required"),
        "not allowed with argument %s": tr("not allowed with argument %s"),
        "argument %(argument_name)s: %(message)s": tr("argument %(argument_name)s: %(message)s"),
        "expected one argument": tr("expected one argument"),
        "expected at least one argument": tr("expected at least one argument"),
        "invalid %(type)s value: %(value)r": tr("invalid %(type)s value: %(value)r"),
        "invalid choice: %(value)r (choose from %(choices)s)": tr(
            "invalid choice: %(value)r (choose from %(choices)s)"
        ),
    }
    vars(argparse)["_"] = lambda phrase: phrases.get(phrase, phrase)
