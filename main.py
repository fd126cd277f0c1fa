"""Start Stumpwise: a subcommand runs headless, and anything else opens the window."""

import sys
from pathlib import Path


def main() -> int:
    # Installed, this folder is the `stumpwise` package, and `engine` and `gui` lie inside it.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from engine.commands.cli import parse_window_arguments, run_command, wants_window

    arguments = sys.argv[1:]
    if not wants_window(arguments):
        return run_command(arguments)
    path = parse_window_arguments(arguments)
    from gui.app import run

    return run(path)


if __name__ == "__main__":
    sys.exit(main())
