"""`contentHash` is the plugin's."""

import random
import re

from hypothesis import given
from hypothesis import strategies as st
from lint_support import LONG, found

from wikiprobe.vault.compilers.plugin.hashes import content_hash

PIECES = [*"ab \n\t\0\x1c\x85\xa0\u2003\ufeff\uffffß茶😀", "tea", " " * 70_000, "x" * 3000]
BLANKS = "[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]+"


def step_by_step(text):
    data, value = re.sub(BLANKS, " ", text).strip(" ").encode("utf-16-le"), 0x811C9DC5
    for low, high in zip(data[::2], data[1::2]):
        value = (value ^ (low + 256 * high)) * 0x01000193 % 2**32
    return f"{len(data) // 2:x}-{value:08x}"


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_any_text(text):
    text = f"{'a' * 3000}{text}"
    assert content_hash(text) == step_by_step(text)


def test_lint_tells_one_edit_in_a_long_note(make_vault):
    note = "".join(random.Random(1).choices(PIECES[:-2], k=200_000))
    source_page = f'---\nsource_file: "[[Notes/a.md]]"\ncontentHash: {step_by_step(note)}\n---\n'
    for text, stale in ((note, 0), (note.replace("tea", "tee", 1), 1)):
        vault = make_vault({"tea.md": LONG, "wiki/sources/a.md": source_page, "Notes/a.md": text})
        assert len(found(vault, "stale-page", "file")) == stale
