import json
import runpy
from pathlib import Path

import pytest

from engine.language import LANGUAGES, TRANSLATIONS

TOOL = runpy.run_path(str(Path(__file__).parents[1] / ".ci" / "translations.py"))


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en"}))
def test_every_text_and_help_page_is_translated(code):
    """`python .ci/translations.py --prune` lists the same."""
    assert list(TOOL["faults"](TRANSLATIONS / f"{code}.json", TOOL["literals"]())) == []


def test_each_kind_of_fault_is_found(tmp_path):
    path = tmp_path / "de.json"
    path.write_text(json.dumps({"{rows:,} rows": "{rows} Zeilen", "Old": "Alt"}))
    kinds = {fault.partition(":")[0] for fault in TOOL["faults"](path, ["{rows:,} rows", "New"])}
    assert kinds == {"changed placeholder", "missing", "stale", "missing help page"}
