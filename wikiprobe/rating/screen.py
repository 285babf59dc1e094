"""What one item looks like on a terminal of a given size."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest

from wikiprobe.output.console import neutralise
from wikiprobe.output.text import width
from wikiprobe.rating.previews import Preview, Previews
from wikiprobe.rating.sheets import Pair
from wikiprobe.rating.terminal import BOLD, FAINT, PLAIN, Span
from wikiprobe.text.names import UNSPACED

_WIDEST_PAIR = 100
_NARROWEST_COLUMN = 36
_GUTTER = "  │  "
_NEVER_FIRST = "，。、；：！？）"
_UNBROKEN = re.compile(f"(?:[^ {UNSPACED}{_NEVER_FIRST}]+|.)[{_NEVER_FIRST}]*")


def item_screen(
    top: Sequence[Span], pairs: Sequence[Pair], bottom: Sequence[Span], previews: Previews, size: tuple[int, int]
) -> list[list[Span]]:
    columns = max(size[0] - 2, 12)
    head = [[(style, line)] for style, text in top for line in wrap(text, columns)]
    foot = [[(style, line)] for style, text in bottom for line in wrap(text, columns)]
    room = size[1] - len(head) - len(foot) - 2
    # The keys stay in one place from item to item.
    height = min(room, 26 if previews.has_vault else 11)
    body = _pairs(pairs, previews, columns, height)
    body += [[]] * (height - len(body))
    return [[(PLAIN, " "), *line] for line in [*head, [], *body, [], *foot]]


def wrap(text: str, columns: int, most: int | None = None) -> list[str]:
    """Wrap by terminal cells, of which a Chinese character takes two. Text past `most` lines becomes `…`."""
    lines, used = [""], 0
    for word in _UNBROKEN.findall(neutralise(text)):
        for piece in [word] if width(word) <= columns else word:
            if used + width(piece) > columns:
                lines.append("")
                used = 0
            if used or piece != " ":
                lines[-1] += piece
                used += width(piece)
    lines = [line.rstrip() for line in lines if line]
    if most is not None and len(lines) > most:
        return [*lines[: most - 1], lines[most - 1][:-1] + "…"] if most > 0 else []
    return lines


def _pairs(pairs: Sequence[Pair], previews: Previews, columns: int, height: int) -> list[list[Span]]:
    if len(pairs) < 2:
        return [[span] for pair in pairs for span in _pair(pair, previews, min(columns, _WIDEST_PAIR), height)]
    half = min((columns - len(_GUTTER)) // 2, _WIDEST_PAIR)
    if half < _NARROWEST_COLUMN:
        left, right = (_pair(pair, previews, columns, (height - 3) // 2) for pair in pairs)
        return [[span] for span in [(BOLD, "L"), *left, (PLAIN, ""), (BOLD, "R"), *right]]
    left, right = ([(BOLD, side), *_pair(pair, previews, half, height - 1)] for side, pair in zip("LR", pairs))
    return [
        [a, (PLAIN, " " * (half - width(a[1]))), (FAINT, _GUTTER), b]
        for a, b in zip_longest(left, right, fillvalue=(PLAIN, ""))
    ]


def _pair(pair: Pair, previews: Previews, columns: int, height: int) -> list[Span]:
    """The names always show. The openings share the rest of the height, and the connecting page's gets less."""
    first, via, second = previews.of(pair)
    pages = [(first, "", BOLD, PLAIN), (via, "via ", PLAIN, FAINT), (second, "", BOLD, PLAIN)]
    names = [wrap(lead + page.label, columns, 2) for page, lead, _, _ in pages]
    spare = height - sum(map(len, names))
    spaced = spare >= 8 or (spare >= 2 and not previews.has_vault)
    spare -= 2 * spaced
    outer = (2 * spare + 1) // 5
    lines: list[Span] = []
    for (page, _, name_style, style), name, most in zip(pages, names, (outer, min(spare - 2 * outer, outer), outer)):
        lines += [(PLAIN, "")] if lines and spaced else []
        lines += [(name_style, line) for line in name]
        lines += [(style, "  " + line) for line in wrap(_opening(page, previews), columns - 2, most)]
    return lines


def _opening(page: Preview, previews: Previews) -> str:
    if page.opening or not previews.has_vault:
        return page.opening
    return "(the page has no text)" if page.found else "(no such page in the vault)"
