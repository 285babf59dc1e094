"""Numbers and lists in a sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches

NO_NOTE_REACHED = "nothing leads to a note; see --provenance-field, --source-field and --notes"
_FORMS = re.compile(r"\[(?:([^][|]*)\|)?([^][|]*)\]")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], most: int = 3) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def percent(share: float | None) -> str:
    """A share that is only close to 0 % or 100 % is never rounded to it."""
    if share is None:
        return "n/a"
    if 0 < share < 0.0005:
        return "<0.1 %"
    return ">99.9 %" if 0.9995 <= share < 1 else f"{100 * share:.1f} %"


def out_of_100(score: float | None, why_not: str = "") -> str:
    return not_available(why_not) if score is None else percent(score / 100).removesuffix(" %")


def part_of(part: float | None, whole: int | None, why_not: str = "") -> str:
    """Write `3 of 40 (7.5 %)`, or else n/a with the reason."""
    if part is None or not whole:
        return not_available(why_not)
    return f"{figure(part)} of {whole:,} ({percent(part / whole)})"


def figure(value: float | None, digits: int = 1, why_not: str = "") -> str:
    if value is None:
        return not_available(why_not)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.{digits}f}"


def not_available(why: str) -> str:
    return f"n/a ({why})" if why else "n/a"


def interval(bounds: Sequence[float] | None) -> str:
    return f"{percent(bounds[0]).removesuffix(' %')} to {percent(bounds[1])}" if bounds else "n/a"


def shorten(text: str, most: int = 100) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def joined(parts: Sequence[str]) -> str:
    """Join the parts as in `a, b and c`."""
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def inflected(phrase: str, number: int) -> str:
    """Choose the singular or the plural in a phrase such as `page[s] that [is|are] cut off`."""
    return _FORMS.sub(lambda forms: (forms[1] or "") if number == 1 else forms[2], phrase)


def did_you_mean(typed: str, choices: Sequence[str]) -> str:
    nearest = get_close_matches(typed.lower(), choices, 1)
    return f"the nearest is {nearest[0]}" if nearest else f"there are {', '.join(choices)}"
