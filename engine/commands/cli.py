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

if TYPE_CHECKING:
    from ..model.file import Check

# Each is a module here with `add_arguments(parser)` and `run(arguments) -> Output`. Only the
# one that is asked for is imported, so that none pays for another's libraries.
COMMANDS = {
    "inspect": "show how a table is read",
    "train": "train and validate a model",
    "predict": "add a saved model's risks to a table",
    "evaluate": "validate a saved model or existing scores on a table",
    "update": "recalibrate a saved model on new patients",
    "export": "write a saved model's calculator, as one web page",
    "report": "write the report of a saved model or project",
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
    listing = "".join(f"\n  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="stumpwise",
        description="Open the Stumpwise window.",
        epilog=f"Without a window (see stumpwise COMMAND --help):{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", help="a table, a project or a model")
    parsed, extra = parser.parse_known_args(arguments)
    if extra:
        parser.error(f"{arguments[0]} is not a command; choose from {', '.join(COMMANDS)}")
    path: str | None = parsed.file
    return path


def run_command(arguments: Sequence[str]) -> int:
    name = arguments[0]
    command = import_module(f".{name}", __package__)
    parser = _Parser(prog=f"stumpwise {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parsed = parser.parse_args(arguments[1:])
    try:
        result: Output = command.run(parsed)
    except InputError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"{parser.prog}: there is not enough memory for this table.", file=sys.stderr)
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
            print(f"{parser.prog}: the output was not written: {error.strerror}.", file=sys.stderr)
            return 2
    return 0


def checks_json(checks: "Iterable[Check]") -> list[dict[str, str]]:
    return [{"key": check.key, "level": check.level, "text": check.text} for check in checks]


def check_lines(checks: list[dict[str, str]]) -> list[str]:
    return [f"{check['level'].capitalize()}: {check['text']}" for check in checks]
