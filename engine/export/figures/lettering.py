"""Fonts that hold a figure's letters, and the room that its text takes. Lengths are in points."""

import re
from functools import cache
from pathlib import Path

from matplotlib import rcParams
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from ..document import printable

SIZE, SMALL = 8.0, 7.0
LEADING = 1.3
_OF_JOURNALS = "Arial", "Helvetica", "Liberation Sans"  # all with the same widths
_BUNDLED = "DejaVu Sans"
# A Chinese character with any mark that closes it, or else a word; then any space.
_BREAKABLE = re.compile(r"(?:[\u2e80-\uffef][，。、：；）:,)]*|[^ \u2e80-\uffef]+) ?")
_SANS_WORDS = "sans", "hei", "gothic", "pingfang"


def families_for(text: str) -> list[str]:
    """A journal's font, then as many more of this computer's as the letters of `text` need."""
    installed = {entry.name for entry in fontManager.ttflist}
    families = [*[name for name in _OF_JOURNALS if name in installed][:1], _BUNDLED]
    lacking = {letter for letter in text if letter.isprintable()}
    for name in (*families, *_other_families()):
        if not lacking:
            break
        font = get_font(findfont(FontProperties(family=[name])))
        if held := {letter for letter in lacking if font.get_char_index(ord(letter))}:
            lacking -= held
            families += [name] * (name not in families)
    return families


@cache
def _other_families() -> list[str]:
    """Plain sans-serif ones first, and of the Chinese ones those for simplified characters."""

    def rank(entry: FontEntry) -> tuple[bool, bool, bool, str]:
        name = entry.name.lower()
        sans = any(word in name for word in _SANS_WORDS)
        return not sans, "mono" in name, not name.endswith((" sc", "yahei")), name

    plain = (one for one in fontManager.ttflist if one.style == "normal" and one.weight == 400)
    # The font of last resort has every letter, as a box.
    return list(
        dict.fromkeys(one.name for one in sorted(plain, key=rank) if "Last Resort" not in one.name)
    )


def folders_of(families: list[str]) -> list[str]:
    fonts = (entry for entry in fontManager.ttflist if entry.name in families)
    return sorted({str(Path(entry.fname).parent) for entry in fonts})


def are_truetype(families: list[str]) -> bool:
    """Whether their outlines are TrueType's, for which the `maxp` table has further fields."""
    fonts = (get_font(findfont(FontProperties(family=[name]))) for name in families)
    return all((table := font.get_sfnt_table("maxp")) and table["version"][0] for font in fonts)


def width_of(text: str, size: float = SIZE) -> float:
    """Of its longest line, in the fonts of the figure that is being drawn."""
    font = FontProperties(family=rcParams["font.family"], size=size)
    lines = filter(None, printable(text).split("\n"))
    return max(
        (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines),
        default=0.0,
    )


def height_of(text: str, size: float = SIZE) -> float:
    return LEADING * size * (text.count("\n") + 1) if text else 0.0


def wrapped(text: str, room: float, size: float = SIZE) -> str:
    """Whole, in as many lines as it takes."""
    text = " ".join(printable(text).split()).replace(" %", "\N{NO-BREAK SPACE}%")
    if width_of(text, size) <= room:
        return text
    lines = [""]
    for word in _BREAKABLE.findall(text):
        for piece in [word] if width_of(word.rstrip(), size) <= room else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.strip() for line in lines)
