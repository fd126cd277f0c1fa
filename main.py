"""Start Stumpwise: a subcommand runs headless, and anything else opens the window."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.export.document import Document


def main() -> int:
    # Installed, this folder is the `stumpwise` package, and `engine` and `gui` lie inside it.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from engine.commands.cli import parse_window_arguments, run_command, wants_window

    arguments = sys.argv[1:]
    if not wants_window(arguments):
        return run_command(arguments, _write_pdf)
    path = parse_window_arguments(arguments)
    from gui.app import run

    return run(path)


def _write_pdf(document: "Document", path: Path) -> None:
    from engine.errors import InputError

    try:
        from gui.report_pdf import write_pdf
    except ImportError as error:
        raise InputError(f"A PDF needs Qt's system libraries ({error}); HTML does not.") from error
    write_pdf(document, path)


if __name__ == "__main__":
    sys.exit(main())
