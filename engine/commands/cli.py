"""Choosing the subcommand, and printing its result or its refusal."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import InputError
from ..language import tr
from .language import add_language, is_for_programs, translate_argparse

if TYPE_CHECKING:
    from ..model.file import Check

# Each is a module here with `add_arguments(parser)` and `run(arguments) -> Output`. Only the
# one that is asked for is imported, so that none pays for another's libraries.
COMMANDS = {
    "inspect": tr("show how a table is read"),
    "train": tr("train and validate a model"),
    "predict": tr("add a saved model's risks to a table"),
    "evaluate": tr("validate a saved model or existing scores on a table"),
    "update": tr("recalibrate a saved model on new patients"),
    "export": tr("write a saved model's calculator, as one web page"),
    "report": tr("write the report of a saved model or project"),
}


@dataclass(frozen=True)
class Output:
    text: str
    data: dict[str, Any]  # what --json prints


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def wants_window(arguments: Sequence[str]) -> bool:
    return not arguments or arguments[0] not in COMMANDS


def parse_window_arguments(arguments: Sequence[str]) -> str | None:
    translate_argparse()
    listing = "".join(f"\n  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="stumpwise",
        description=tr("Open the Stumpwise window."),
        epilog=tr("Without a window (see stumpwise COMMAND --help):{listing}").format(
            listing=listing
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", help=tr("a table, a project or a model"))
    add_language(parser)
    parsed, extra = parser.parse_known_args(arguments)
    if extra:
        parser.error(
            tr("{arguments} is not a command; choose from {commands}").format(
                arguments=arguments[0], commands=", ".join(COMMANDS)
            )
        )
    path: str | None = parsed.file
    return path


def run_command(arguments: Sequence[str]) -> int:
    translate_argparse()
    name = arguments[0]
    command = import_module(f".{name}", __package__)
    parser = _Parser(prog=f"stumpwise {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help=tr("print the result as JSON"))
    add_language(parser)
    parsed = parser.parse_args(arguments[1:])
    if is_for_programs(arguments) and parsed.language not in (None, "en"):
        parser.error(tr("--json is always in English, so it cannot go with this --language."))
    try:
        result: Output = command.run(parsed)
    except InputError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            tr("{prog}: there is not enough memory for this table.").format(prog=parser.prog),
            file=sys.stderr,
        )
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    text = json.dumps(result.data, allow_nan=False) if parsed.json else result.text
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has had enough; Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            print(
                tr("{prog}: the output was not written: {strerror}.").format(
                    prog=parser.prog, strerror=error.strerror
                ),
                file=sys.stderr,
            )
            return 2
    return 0


def checks_json(checks: "Iterable[Check]") -> list[dict[str, str]]:
    return [{"key": check.key, "level": check.level, "text": check.text} for check in checks]


def check_lines(checks: list[dict[str, str]]) -> list[str]:
    lines = {"warning": tr("Warning: {note}"), "note": tr("Note: {note}")}
    return [lines[check["level"]].format(note=check["text"]) for check in checks]
