import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.rating.previews import Previews
from wikiprobe.rating.screen import item_screen, wrap
from wikiprobe.rating.sheets import Pair
from wikiprobe.rating.terminal import BACKSPACE, LEFT_ARROW, PLAIN, REDRAW, RIGHT_ARROW, windows_keys
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault


def cells(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def previews_of(root):
    return Previews(read_vault(str(root), VaultOptions(), "--vault"))


@given(st.text("ab 绿茶。", max_size=80), st.integers(4, 30))
def test_wrapping_keeps_every_character_and_the_width(text, columns):
    lines = wrap(text, columns)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(cells(line) <= columns for line in lines)


@pytest.mark.parametrize("size", [(80, 24), (50, 16), (200, 60), (76, 13)])
@pytest.mark.parametrize("sides", [1, 2])
def test_an_item_fits_its_window_with_every_name(make_vault, size, sides):
    previews = previews_of(make_vault({f"page{n}.md": "绿茶是 long text " * 200 for n in range(6)}))
    pairs = [Pair("page0", "page1", "page2"), Pair("page3", "page4", "page5")][:sides]
    screen = item_screen([(PLAIN, "top")], pairs, [(PLAIN, "keys")], previews, size)
    lines = ["".join(text for _, text in line) for line in screen]
    assert len(lines) <= size[1] and max(map(cells, lines)) < size[0]
    assert all(name in "\n".join(lines) for pair in pairs for name in pair)


def test_a_name_leads_to_its_own_page_or_to_none(make_vault):
    files = {
        "tea.md": "The drink.",
        "wiki/entities/tea.md": "The firm.",
        "pot.md": "A vessel.",
        "raw/pot.md": "A note.",
    }
    previews = previews_of(make_vault(files))
    shown = previews.of(Pair("entities/tea", "pot, kettle", "tea"))
    assert [page.opening for page in shown] == ["The firm.", "A vessel.", ""]


def test_the_second_half_of_a_windows_key_is_no_letter():
    insert, left, right, closed = "\xe0R", "\xe0K", "\0M", "\uffff"
    typed = iter("y" + insert + left + right + "\b" + closed)
    assert list(windows_keys(typed.__next__)) == ["y", REDRAW, LEFT_ARROW, RIGHT_ARROW, BACKSPACE]
