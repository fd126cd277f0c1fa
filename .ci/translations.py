"""List what each catalogue in resources/translations lacks, or holds in vain.

uv run python .ci/translations.py          # exit status 1 if anything is listed
uv run python .ci/translations.py --prune  # drop the stale strings and sort the rest first
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted((ROOT / "resources" / "translations").glob("*.json"))
# What a translation must keep: {fields} with their formats, and argparse's %(fields)s.
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)[sr]|%[sr%]")


def literals() -> list[str]:
    """Every text that the source hands to `tr`, in the source's order."""
    found = {}
    for path in sorted([*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("tr"), [ast.Constant(str(text))]):
                    found[text] = path, node.lineno
    return sorted(found, key=found.__getitem__)


def faults(path: Path, texts: list[str]) -> Iterator[str]:
    catalogue = json.loads(path.read_text(encoding="utf-8"))
    for text in texts:
        if not catalogue.get(text):
            yield f"missing: {text!r}"
        elif set(_PLACEHOLDER.findall(text)) != set(_PLACEHOLDER.findall(catalogue[text])):
            yield f"changed placeholder: {text!r}"
    for text in sorted(catalogue.keys() - texts):
        yield f"stale: {text!r}"
    for page in sorted(ROOT.glob("resources/help/*.md")):
        if not (page.parent / path.stem / page.name).is_file():
            yield f"missing help page: {page.name}"


def prune(path: Path, texts: list[str]) -> None:
    catalogue = json.loads(path.read_text(encoding="utf-8"))
    kept = {text: catalogue[text] for text in sorted(texts) if text in catalogue}
    path.write_text(json.dumps(kept, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    wanted = literals()
    if sys.argv[1:] == ["--prune"]:
        for each in CATALOGUES:
            prune(each, wanted)
    listed = [f"{each.stem}: {fault}" for each in CATALOGUES for fault in faults(each, wanted)]
    print("\n".join(listed) or "Every catalogue is complete.")
    sys.exit(bool(listed))
