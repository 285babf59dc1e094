"""The report's opening answer: is the wiki sound, is it true to its notes, and where to start."""

from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.framework.actions import ActionKind
from wikiprobe.framework.answers import BAD, GOOD, Answer
from wikiprobe.registry import SOUND, TRUE
from wikiprobe.text.phrases import as_sentence

_FEW = 0.05  # of the links or the pages


def summarise(answers: Sequence[tuple[str, Answer]], first_step: tuple[ActionKind, str] | None) -> str:
    """`answers` come with their topics."""
    sound, true = ([answer for of, answer in answers if of == topic and answer.gist] for topic in (SOUND, TRUE))
    sentences = [_soundness(sound), _truth(true)]
    if first_step:
        kind, effect = first_step
        sentences.append(f"first, {kind.title[0].lower()}{kind.title[1:]}: {effect}")
    return " ".join(as_sentence(sentence) for sentence in sentences if sentence)


def _soundness(answers: list[Answer]) -> str:
    bad, good, other = ([one for one in answers if one.verdict == verdict] for verdict in (BAD, GOOD, None))
    bad.sort(key=lambda answer: -(answer.share or 0))
    if bad and (bad[0].share or 0) >= _FEW:
        return f"this wiki needs repair: {_gists(bad)}"
    if bad:
        return f"this wiki is mostly in working order, but {_gists([*bad, *other][:2])}"
    if good and other:
        return f"in this wiki {_gists(good)}, but {_gists(other)}"
    return f"nothing in this wiki looks broken: {_gists(good)}" if good else ""


def _truth(answers: list[Answer]) -> str:
    if not answers:
        return "not enough could be checked to say whether it is true to its notes"
    return _gists(sorted(answers, key=lambda answer: answer.verdict != BAD))


def _gists(answers: list[Answer]) -> str:
    return ", and ".join(answer.gist for answer in answers)
