"""What a text denies. `not only` adds something and `no more than` sets a bound, so neither is a denial."""

from __future__ import annotations

import re

from wikiprobe.text.terms import each_term

_NEGATION = re.compile(
    r"(?i:\b(?:not|no|none|never|neither|nor|without|cannot|lack\w*|fail\w* to|unable to|nicht|kein\w*|pas|não|non|не"
    r"|нет)|n['’]t)\b(?! only| just| (?:more|less|fewer) than)(?=(.{0,30}))"
    r"|(?:不会|不能|没有|无法|[不没未])(?!仅|但|同|到|超过)(?=(..))"
)


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(text))


def negated_terms(text: str, language: str | None = None, reach: int = 2) -> set[str]:
    """Give the first terms after each negation."""
    return {term for after in _NEGATION.findall(text) for term in each_term("".join(after), language)[:reach]}
