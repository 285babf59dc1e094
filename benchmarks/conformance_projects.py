"""The projects on which wikiprobe is held against llmwiki: one where they must agree, and one for each difference."""

from __future__ import annotations

import hashlib
import json
from typing import Any, NamedTuple

Files = dict[str, str]
_TEN_LINES = "".join(f"Line {number} of the source.\n" for number in range(1, 11))
_CITED = "A sentence that is long enough not to be an empty page. ^[a.md:1-2]"


def _page(title: str, body: str = _CITED, fields: str = "summary: In short\n") -> str:
    return f"---\ntitle: {title}\n{fields}---\n{body}\n"


def _with(title: str, field: str) -> str:
    return _page(title, fields=f"summary: In short\n{field}\n")


def _owner(text: str, *pages: str) -> dict[str, Any]:
    digest = hashlib.sha256(text.encode()).hexdigest()
    return {"hash": digest, "concepts": list(pages), "compiledAt": "2026-01-01T00:00:00.000Z"}


def _draft(slug: str, **more: str) -> str:
    return json.dumps({"id": f"{slug}-0a1b2c3d", "title": slug, "slug": slug, "body": "Draft.", "sources": [], **more})


def _profile(**rules: Any) -> str:
    return json.dumps(
        {"schemaVersion": 1, "profileId": "lab", "entities": {"runs": {"directory": "wiki/runs", **rules}}}
    )


_SOUND = "a.md|data.txt|a.md:3|a.md:3- 5|a.md#L3|a.md#L3-L5|my file.md:1|sub/deep.md:1|a.md:1,3|a.md:1-2, 5-6|a.md:10"
_SOUND += "|a.md, b.md|a.md:1-2, b.md#L4-L5|./b.md"
_BROKEN = "missing.md|missing.md:1-2|a|A.md|sources/a.md|a.md; b.md|an ordinary footnote|a.md, 3"
_MALFORMED = "a.md:abc|a.md:L3|a.md: 3|a.md:3–5|a.md#L3-5|a.md#Heading|a.md#L1,3|a.md,|missing.md:abc"
_FIELDS = {
    "name": {"type": "string"},
    "year": {"type": "integer", "min": 1900, "max": 2100, "required": True},
    "weight": {"type": "number"},
    "done": {"type": "boolean"},
    "day": {"type": "date"},
    "stage": {"type": "enum", "enum": ["new", "done"]},
    "tags": {"type": "string[]"},
    "code": {"type": "slug"},
}
_LIFECYCLE = {"field": "stage", "initial": "new", "terminal": ["done"], "transitions": {"new": ["done"]}}


def _citing(title: str, contents: str) -> str:
    return _page(title, "\n\n".join(f"A claim that needs its source. ^[{content}]" for content in contents.split("|")))


EVERY_RULE: Files = {
    **{
        f"sources/{name}": _TEN_LINES for name in ("a.md", "b.md", "my file.md", "unused.md", "sub/deep.md", "data.txt")
    },
    "wiki/index.md": "[[sound]] [[not-checked-here]]\n",
    "wiki/concepts/sound.md": _citing("Sound", _SOUND),
    "wiki/concepts/broken.md": _citing("Broken", _BROKEN),
    "wiki/concepts/malformed.md": _citing("Malformed", _MALFORMED),
    "wiki/concepts/imported.md": _page("Imported", _CITED + " ^[gone.md]", "summary: S\nprovenanceState: imported\n"),
    "wiki/concepts/links.md": _page(
        "Links", f"{_CITED}\n\n- [[Sound]] [[twin-a|A]] [[Twin B]] [[asked]] [[In Review]]"
    ),
    "wiki/concepts/dead.md": _page("Dead", f"{_CITED} [[nowhere]]\n[[Nowhere|again]] [[sound]]"),
    "wiki/concepts/twin-a.md": _page("Twin", f"{_CITED} [[links]] 😀"),
    "wiki/concepts/twin-b.md": _page('" twin"'),
    "wiki/concepts/short.md": _page("Short", "x" * 49),
    "wiki/concepts/just-long.md": _page("Just long", "😀" * 25),
    "wiki/concepts/bare.md": _page("Bare", fields=""),
    "wiki/concepts/falsy.md": _page("Falsy", fields="summary: false\n"),
    "wiki/concepts/unsure.md": _with("Unsure", "confidence: 0.49"),
    "wiki/concepts/half-sure.md": _with("Half sure", "confidence: 0.5"),
    "wiki/concepts/quoted.md": _with("Quoted", 'confidence: "0.3"\norphaned: "true"\ncontradictedBy: sound'),
    "wiki/concepts/disputed.md": _with("Disputed", "contradictedBy: [{slug: sound, reason: no}, links]"),
    "wiki/concepts/marked.md": _with("Marked", "orphaned: true"),
    "wiki/concepts/overview.md": _page("Overview", f"{_CITED} [[sound]] [[sound]]", "summary: S\nkind: overview\n"),
    "wiki/concepts/entity.md": _page("Entity", f"{_CITED} [[sound]]", "summary: S\nkind: entity\n"),
    "wiki/concepts/uncited.md": _page(
        "Uncited", "One.\n\nTwo.\n \n三。\n\n**Bold.**\n\n- Item ^[unused.md]\n\n## Head\nText."
    ),
    **{f"wiki/concepts/{name}.md": _page(name) for name in ("fresh", "edited", "half-gone", "all-gone")},
    "wiki/queries/asked.md": _page("Asked", fields="summary: An answer\ntype: query\n"),
    "wiki/runs/good.md": "---\nname: Good\nyear: 2000.0\nday: 2026-01-02\ntags: []\nstage: new\n---\n[[unchecked]]\n",
    "wiki/runs/lacking.md": "---\ntitle: Lacking\n---\n^[a.md:x]\n",
    "wiki/runs/wrong.md": "---\nname: 12\nyear: 1800\nweight: '1'\ndone: yes\n"
    "day: soon\nstage: lost\ntags: a\ncode: A b\n---\n",
    "wiki/runs/other.md": "---\nslug: another\n---\n",
    "wiki/runs/Bad_Name.md": "---\nname: Bad\n---\n",
    ".llmwiki/profile.json": _profile(requiredFields=["name"], fields=_FIELDS, lifecycle=_LIFECYCLE),
    ".llmwiki/schema.yaml": "version: 1\nkinds:\n  entity:\n    minWikilinks: 2\n",
    ".llmwiki/candidates/in-review-0a1b2c3d.json": _draft("in-review"),
    ".llmwiki/candidates/nowhere-0a1b2c3d.json": _draft("nowhere", targetEntityType="runs"),
    ".llmwiki/candidates/archive/rejected-0a1b2c3d.json": _draft("rejected"),
    ".llmwiki/pending-embeddings.json": '["concepts/sound", {"pageId": "concepts/links", "attempts": 1}, 7]',
    ".llmwiki/state.json": json.dumps(
        {
            "version": 1,
            "indexHash": "",
            "sources": {
                "a.md": _owner(_TEN_LINES, "fresh", "edited", "half-gone"),
                "b.md": _owner("What it said before.", "edited", "marked", "asked"),
                "deleted.md": _owner("Deleted since.", "half-gone", "all-gone"),
            },
        }
    ),
}


class Difference(NamedTuple):
    name: str  # as in docs/llmwiki.md
    changes: Files  # to a sound project of two pages
    answers: dict[str, tuple[Any, Any]]  # what is observed -> llmwiki's answer and ours

    @property
    def files(self) -> Files:
        other = _page("Other", fields="summary: S\naliases: [second]\n")
        return {"sources/a.md": _TEN_LINES, _PAGE: _page("Page"), "wiki/concepts/other.md": other, **self.changes}


_PAGE = "wiki/concepts/page.md"


def _ending(text: str) -> Files:
    return {_PAGE: _page("Page", f"{_CITED} {text}")}


DIFFERENCES = [
    Difference("A link in code", _ending("`[[gone]]`"), {"broken-wikilink": (1, 0)}),
    Difference(
        "A link with a heading, folder or alias",
        _ending("[[other#Top]] [[concepts/other]] [[other.md]] [[second]]"),
        {"broken-wikilink": (4, 0)},
    ),
    Difference("A dead Markdown link", _ending("[gone](gone.md)"), {"broken-wikilink": (0, 1)}),
    Difference("A link to the page itself", _ending("[[page]]"), {"unreferenced": (1, 2)}),
    Difference("A regular expression in code", _ending("`^[a-z]`"), {"broken-citation": (1, 0)}),
    Difference("The line after a source's last", _ending("^[a.md:11]"), {"broken-citation": (0, 1)}),
    Difference(
        "A citation of a folder, or outside `sources/`",
        {**_ending("^[sub] ^[../wiki/concepts/other.md]"), "sources/sub/deep.md": "Deep."},
        {"broken-citation": (0, 2)},
    ),
    Difference(
        "A range past the end",
        _ending("^[a.md:1-99] ^[a.md:3]"),
        {"citation_precision_percent": (100, 75), "claim_level_citation_rate": (1, 0.75)},
    ),
    Difference("An impossible range", _ending("^[a.md:8-3] ^[a.md:3]"), {"citation_precision_percent": (100, 75)}),
    Difference(
        "Nothing to divide by",
        {_PAGE: _page("Page", "- " + "x" * 50), "wiki/concepts/other.md": _page("Other", "- " + "x" * 50)},
        {"citation_coverage_percent": (0, None), "citation_precision_percent": (0, None)},
    ),
    Difference("A short page without a title", {_PAGE: ""}, {"empty-page": (0, 1)}),
    Difference(
        "Invalid frontmatter",
        {_PAGE: _page("Page", fields="summary: Tea: a history\n")},
        {"missing-summary": (1, 0), "invalid-frontmatter": (0, 1)},
    ),
    Difference("A corrupt `state.json`", {".llmwiki/state.json": "{"}, {"unreadable-state": (0, 1)}),
    Difference("A corrupt draft", {".llmwiki/candidates/cut-0a1b2c3d.json": "{"}, {"unreadable-state": (0, 1)}),
    Difference("A page in another folder", {"wiki/concepts/deep/third.md": _page("Third")}, {"pages": (2, 3)}),
    Difference("A page of `type: source`, `moc` or `meta`", {_PAGE: _with("Page", "type: moc")}, {"pages": (2, 1)}),
    Difference(
        "A link in a Mentions section", _ending("\n\n## Mentions in Source\n\n[[gone]]"), {"broken-wikilink": (1, 0)}
    ),
    Difference(
        "A finding that is not about a page",
        {".llmwiki/pending-embeddings.json": '["concepts/page"]'},
        {"pages with a score": (3, 2)},
    ),
    Difference(
        "Rules of later versions",
        {
            ".llmwiki/quarantined-embeddings.json": '["concepts/page"]',
            ".llmwiki/profile.json": _profile(fields={"confidence": {"type": "number"}}),
            "wiki/runs/first.md": "---\nconfidence: 0.2\n---\n",
        },
        {"quarantined-embeddings": (0, 1), "low-confidence": (0, 1)},
    ),
]
