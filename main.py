"""Start Stumpwise: a subcommand runs headless, and anything else opens the window."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


class _ShortNames:
    """Installed, `engine` and `gui` lie inside the `stumpwise` package. This importer gives the
    same module under both names, so that no class exists twice."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        ours = name.partition(".")[0] in ("engine", "gui")
        return ModuleSpec(name, self) if ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(f"{__package__}.{spec.name}")
        spec.loader_state = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        """Python has just put the short name's spec in place of the module's own."""
        assert module.__spec__ is not None
        module.__spec__ = module.__spec__.loader_state


def main() -> int:
    if __package__ and find_spec(".engine", __package__):
        sys.meta_path.insert(0, _ShortNames())
    from engine.commands.language import asked_language, command_language
    from engine.language import set_language

    arguments = sys.argv[1:]
    set_language(command_language(arguments))
    from engine.commands.cli import parse_window_arguments, run_command, wants_window

    if not wants_window(arguments):
        return run_command(arguments)
    path = parse_window_arguments(arguments)
    from gui.app import run

    return run(path, asked_language(arguments))


if __name__ == "__main__":
    sys.exit(main())
