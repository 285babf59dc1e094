"""Do the cited lines say what the paragraph claims? A judge scores a fixed sample of claim–span pairs."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from wikiprobe.models.judge import Judge, NotJudged, Task
from wikiprobe.output.json_text import Json
from wikiprobe.parse.markdown import with_labels_for_wikilinks
from wikiprobe.probes.eval.spans import spans
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.progress import progress
from wikiprobe.stats import mean, wilson
from wikiprobe.text.passages import LongSource
from wikiprobe.vault.sources.cited_files import CitedFiles

_LEAST_EVIDENCE = 400  # characters; with room for less, a pair is not judged on scraps
SCORES = {2: "fully_supported", 1: "partly_supported", 0: "unsupported"}
SUPPORT = Task(
    "citation-support",
    """A wiki page makes a claim and cites some lines of a source for it. Decide how far those lines, and nothing else
that you know, support the claim.
2: the lines state everything that the claim states.
1: the lines state a part of the claim, and the rest is not in them.
0: the lines contradict the claim, or state none of it. Lines that hold only a title, a date or other metadata score 0,
unless the claim is about that metadata.
Give the reason in one short sentence, then the score.""",
    {"properties": {"reason": {"type": "string"}, "score": {"type": "integer", "enum": [0, 1, 2]}}},
    200,
)


class CitedClaim(NamedTuple):
    """A whole paragraph, and one range of lines that it cites."""

    file: str
    line: int
    claim: str
    source: str
    lines: tuple[int, int]

    def excerpt(self, source_lines: Sequence[str]) -> str:
        return "\n".join(source_lines[self.lines[0] - 1 : self.lines[1]])


class Judgement(NamedTuple):
    pair: CitedClaim
    hash: str
    score: int | None  # None if the judge failed
    reason: str
    shortened: bool  # the lines did not fit the model's context

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        return {**fields.pop("pair")._asdict(), "lines": list(self.pair.lines), **fields}

    @classmethod
    def from_json(cls, data: Json) -> Judgement:
        first, last = data["lines"]
        pair = CitedClaim(data["file"], data["line"], data["claim"], data["source"], (first, last))
        return cls(pair, data.get("hash", ""), data["score"], data["reason"], data.get("shortened", False))


@dataclass(frozen=True)
class Support:
    pairs: int  # distinct ones, from which the sample is taken
    judgements: list[Judgement]

    @property
    def scores(self) -> list[int]:
        return [judgement.score for judgement in self.judgements if judgement.score is not None]

    @property
    def mean(self) -> float | None:
        return mean(self.scores)

    @property
    def errors(self) -> int | None:
        return len(self.judgements) - len(self.scores) if self.judgements else None

    @property
    def shortened(self) -> int:
        return sum(judgement.shortened for judgement in self.judgements)

    @property
    def interval(self) -> list[float] | None:
        """Half a score lies between 0 and 1, and so varies no more than a share does: Wilson's interval is safe."""
        bounds = wilson(sum(self.scores) / 2, len(self.scores))
        return [2 * bound for bound in bounds] if bounds else None

    @property
    def worst_first(self) -> list[Judgement]:
        return sorted(self.judgements, key=lambda j: (-1 if j.score is None else j.score, j.pair))

    def to_json(self) -> Json:
        return {
            "citation_support_mean": self.mean,
            "citation_judge_errors": self.errors,
            "citation_support": {
                "interval": self.interval,
                "pairs": self.pairs,
                "sampled": len(self.judgements),
                "judged": len(self.scores),
                **{name: self.scores.count(score) for score, name in SCORES.items()},
                "shortened": self.shortened,
                "judgements": [judgement.to_json() for judgement in self.worst_first],
            },
        }

    @classmethod
    def from_json(cls, data: Json) -> Support:
        return cls(data["pairs"], list(map(Judgement.from_json, data["judgements"])))


def live_pairs(context: LintContext) -> Iterator[CitedClaim]:
    for page in context.citing_pages:
        for paragraph in context.paragraphs(page):
            sound = [span for span in spans(paragraph, context.cited) if not span.fault]
            claim, line = (paragraph.claim, page.line_at(paragraph.start)) if sound else ("", 0)
            for span in sound:
                if span.source and span.lines and context.cited.line_count(span.source) is not None:
                    yield CitedClaim(page.path, line, claim, span.source, span.lines)


def pair_hashes(pairs: Iterable[CitedClaim], cited: CitedFiles) -> dict[CitedClaim, str]:
    """Hash each pair as llmwiki does, so that both programs draw the same first sample."""
    lines_of = lru_cache(maxsize=1)(cited.lines)
    of_claim = lru_cache(maxsize=1)(lambda claim: hashlib.sha256(claim.encode("utf-8")))
    hashes = {}
    for pair in sorted(set(pairs), key=lambda pair: (pair.source, pair)):
        digest = of_claim(pair.claim).copy()
        digest.update(pair.excerpt(lines_of(pair.source)).encode("utf-8"))
        hashes[pair] = digest.hexdigest()[:16]
    return hashes


def measure_support(hashes: dict[CitedClaim, str], cited: CitedFiles, judge: Judge, sample: int, owner: str) -> Support:
    """Judge the pairs with the lowest hashes, so that an edit changes the sample only where it touches it.

    `owner` is kept with each cached verdict, to find a vault's verdicts by.
    """
    distinct = {digest: pair for pair, digest in sorted(hashes.items(), reverse=True)}
    chosen = sorted(distinct.items())[:sample]
    judgements = [_judge(pair, digest, cited, judge, owner) for digest, pair in progress(chosen, "judging")]
    return Support(len(distinct), judgements)


def _judge(pair: CitedClaim, digest: str, cited: CitedFiles, judge: Judge, owner: str) -> Judgement:
    whole = pair.excerpt(cited.lines(pair.source))
    claim = with_labels_for_wikilinks(pair.claim)
    room = judge.room(SUPPORT, like=claim + whole) - len(claim)
    excerpt = LongSource(whole).bearing_on(claim, room) if _LEAST_EVIDENCE <= room < len(whole) else whole
    verdict = judge.ask(SUPPORT, {"cited_lines": excerpt, "claim": claim}, {"owner": owner, **pair._asdict()})
    if isinstance(verdict, NotJudged):
        return Judgement(pair, digest, None, verdict.reason, excerpt != whole)
    return Judgement(pair, digest, int(verdict["score"]), verdict["reason"], excerpt != whole)
