"""Rules about links, anchors and footnotes that are written so that they cannot work."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.framework.actions import Location
from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import WARNING, Hit, page_rule
from wikiprobe.text.phrases import shorten, some
from wikiprobe.vault.links.reader import is_citation_number
from wikiprobe.vault.links.resolver import WEB

_MAY_BE_A_NUMBER = re.compile(r"\[\[ ?\^?\d")
_CLOSED_ON_ANOTHER_LINE = re.compile(r"\n(?=([^\[\]\n]*))\1\]\]")
# Not `[[drive:] [path] name]`, which is how a command's options are written.
_OPENING = re.compile(r"\[\[(?=[^\W\d_])(?![^\]\n]{1,20}\] ?\[)[^\n\[]{0,60}")
_OPEN_DESTINATION = re.compile(r"\[[^\[\]\n]{1,200}\]\((?:https?://[^\s()]+|[^\s()]+\.md)(?=\s)(?![^\n(]{0,200}\))")
_LONGEST_LINK = 400
_INLINE_MATHS = re.compile(r"\$[^\s$][^$\n]{0,300}\$")
_MAY_HAVE_ANCHOR = re.compile(r"#(?<![\n#]#)(?<=.#)[^\s#]|#(?<=[^\s#]#) ")
_DEFINITION = re.compile(r"^[ \t>*-]{0,9}\[\^([^\]\n]+)\]:", re.M)
_FOOTNOTE = re.compile(r"\[\^(?![a-zA-Z0-9]-[a-zA-Z0-9](?:\]|[\w]-))([\w][\w.:-]{0,120})\]")


@page_rule(
    "malformed-link",
    WARNING,
    label="link[s] that [is|are] written wrongly",
    cost=0,
    example={"wiki/concepts/tea.md": "Boil the water in a [[kettle] first."},
)
def malformed_link(page: Document, context: LintContext) -> Iterator[Hit]:
    """A link is not closed, or a citation number such as `[[2]]` is read as one."""
    for link in context.vault.links(page) if _MAY_BE_A_NUMBER.search(page.body) else ():
        if link.resolution.path is None and is_citation_number(link.target) and link.zone != MENTIONS:
            written = shorten(page.body[link.start : link.end] if link.start >= 0 else link.target, 40)
            message = f"{written} is read as a link; use single brackets for a citation, backticks for code"
            yield Hit(page.path, link.line, message, link.target)
    for start, end, mend in _unclosed(page):
        written = shorten(page.body[start:end], 60)
        message = f'the link at "{written}" is not closed on its line, so it shows as text; {mend}'
        yield Hit(page.path, page.line_at(start), message, written[:20])


def _unclosed(document: Document) -> Iterator[tuple[int, int, str]]:
    """A quote from a note is passed over, and so is the very end, which is `truncated-page`'s to report."""
    text = document.visible
    if text.count("[[") == text.count("]]") and "](" not in text and not _CLOSED_ON_ANOTHER_LINE.search(text):
        return
    spans = [match.span() for pattern in (markdown.WIKILINK, _INLINE_MATHS) for match in pattern.finditer(text)]
    spans += [(start, end) for start, _, end, _ in markdown.markdown_links(text)]
    rest, stop = markdown.overwrite(document.without_mentions, spans, markdown.HIDDEN), len(text.rstrip())
    for pattern, closer in ((_OPENING, "]]"), (_OPEN_DESTINATION, ")")):
        for match in pattern.finditer(rest):
            line, _, below = rest[match.start() : match.start() + _LONGEST_LINK].partition("\n")
            is_cut_off = match.start() + len(line) >= stop and "]" not in line
            if match.end() < stop if closer == ")" else not is_cut_off and line.count("[") > line.count("]"):
                wraps = "]" not in line and "]]" in below.partition("\n")[0]
                yield match.start(), match.end(), "join the two lines" if wraps else f"end it with {closer}"


@page_rule(
    "broken-anchor",
    WARNING,
    label="link[s] to a heading that is not there",
    cost=0,
    example={"wiki/concepts/tea.md": "See [[#Brewing]].\n\n## How to brew"},
)
def broken_anchor(page: Document, context: LintContext) -> Iterator[Hit]:
    """A link names a `#heading` or a `#^block` that its file does not have."""
    vault = context.vault

    if not _MAY_HAVE_ANCHOR.search(page.visible):
        return
    links = {link.start: link for link in vault.links(page)}
    for start, is_wikilink, is_own, anchor in markdown.anchored_links(page.body, page.without_mentions):
        link = links.get(start)
        path = page.path if is_own else link and link.resolution.path
        anchors = context.anchors_of(path) if path else None
        in_a_browser = vault.options.links == WEB and not is_wikilink
        if anchors and not (anchors.has_id(anchor) if in_a_browser else anchors.has(anchor)):
            kind, where = "block" if anchor.startswith("^") else "heading", "this page" if is_own else path
            nearest = anchors.nearest_id(anchor) if in_a_browser else anchors.nearest(anchor)
            mend = f"did you mean #{nearest}?" if nearest else "name one that is there, or drop the anchor"
            subject = f"{link.target if link else ''}#{anchor}"
            yield Hit(page.path, page.line_at(start), f"{where} has no {kind} #{anchor}; {mend}", subject)


@page_rule(
    "broken-footnote",
    WARNING,
    label="page[s] with undefined footnotes",
    cost=0,
    example={"wiki/concepts/tea.md": "Tea is a leaf.[^1]"},
)
def broken_footnote(page: Document, _: LintContext) -> Iterator[Hit]:
    """A footnote is used and never defined."""
    if "[^" not in page.body:
        return
    defined = {name.lower() for name in _DEFINITION.findall(page.visible)}
    first_uses: dict[str, int] = {}
    for use in _FOOTNOTE.finditer(page.without_mentions):
        if use[1].lower() not in defined:
            first_uses.setdefault(use[0], page.line_at(use.start()))
    if first_uses:
        names = list(first_uses)
        others = [Location(page.path, first_uses[name], name) for name in names[1:]]
        message = f"no line defines {some(names)}; add `{names[0]}: …` at the end, or delete the mark"
        yield Hit(page.path, first_uses[names[0]], message, also=others)
