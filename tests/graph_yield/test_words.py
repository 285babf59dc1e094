import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.text.words import name_words, token_spans, tokens, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Green tea, green TEA.", "green tea green tea"),
        ("_steep_ at 80 °C; max_temp", "steep at 80 c max temp"),
        ("Straße ÇAY ＴＥＡ", "strasse çay tea"),
        ("हिन्दी चाय।", "हिन्दी चाय"),
        ("我喜欢绿茶", "我喜 喜欢 欢绿 绿茶"),
        ("用RPC调用，茶", "rpc 用 调用 茶"),
        ("ミルク・ティー", "ミル ルク ティ ィー"),
        ("⚠️ — … 、。", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_is_split_like_a_plain_pattern_would(text):
    assert words(text) == re.findall("[a-z0-9]+", text.lower())


@given(st.text(), st.text())
def test_no_word_spans_a_line_break(one, other):
    assert sorted(words(f"{one}\n{other}")) == sorted(words(one) + words(other))


def test_the_three_uses_part_a_text_at_the_same_places():
    text = "Café_Noir, 绿茶 हिन्दी-2"
    assert words(text) == ["café", "noir", "हिन्दी", "2", "绿茶"]
    assert name_words(text) == ("Cafe", "Noir", "हिन्दी", "2")
    assert tokens(text) == ["Café", "Noir", "绿", "茶", "हिन्दी", "2"]


@given(st.text())
def test_the_spans_are_those_of_the_tokens(text):
    assert [text[start:end] for start, end in token_spans(text)] == tokens(text)
