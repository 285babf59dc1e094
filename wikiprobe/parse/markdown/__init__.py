"""The Markdown scan: what is code, where the headings are, and what is a link. Linear in the text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from wikiprobe.parse.markdown.blocks import Blocks, Span
from wikiprobe.text.names import MARKDOWN_SUFFIXES, nfc

HIDDEN = "\0"  # It stands in for each character of code, maths and comments.

WIKILINK = re.compile(r"\[\[(?!\[)([^\[\]\n]*(?:(?:\](?!\])|\[(?!\[))[^\[\]\n]*)*)\]\]")
# The same links as WIKILINK. Its group stops at the first pipe.
_WIKILINK_TARGET = re.compile(
    r"\[\[(?!\[)([^\[\]\n|]*(?:(?:\](?!\])|\[(?!\[))[^\[\]\n|]*)*)"
    r"(?:\|[^\[\]\n]*(?:(?:\](?!\])|\[(?!\[))[^\[\]\n]*)*)?\]\]"
)
_LOCAL_DESTINATION = re.compile(r"\]\((?!https?:|#)")
URL_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_DESTINATION = re.compile(
    r"\]\([ \t]*(?:<([^<>\n]*)>|((?=[^\s)<])[^\s()]*(?:\([^\s()]*\)[^\s()]*)*(?<![ \t])))"
    r"""(?:[ \t]+(?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)))?[ \t]*\)"""
)
_ESCAPED_SIGN = re.compile(r"\\([!-/:-@\[-`{-~])")
_AUTOLINK = re.compile(r"<[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*>")
_DEFINITIONS = re.compile(r"""(?:\A|(?<=\n\n))(?: {0,3}\[[^\[\]\n]+\]: *\S+(?: +["'(].*["')])? *(?:\n|\Z))+""")
_BRACKET = re.compile(r"[\[\]]")
_HEADING = re.compile(r"\n {0,3}(#{1,6})(?![^ \t\n]).*")
_OPENING_TITLE = re.compile(r"(?:[ \t]*\n){0,9}(# (.*[^#\s]) *)(?:\n|\Z)")
_H1_LINE = re.compile(r"\n {0,3}(?:#(?!#)|=)")
# "``*" is "`+", but a pattern that opens with a literal is searched several times faster.
_INLINE_TOKEN = re.compile(r"\\[\\`\[\]$<]|``*|\$\$|<!--|\[\[[^\[\]\n`\\<]*\]\]")
_MAY_HIDE = re.compile(r"[\\`$<]")
_HTML_CODE_TAG = re.compile(r"<(/?)(code|pre)(?:\s[^<>]*)?>", re.I)
_BACKTICKS = re.compile("``*")
_NOT_HARMLESS = re.compile(r"[\n\[\]]")  # A code span with one of these may hide a link or a heading.
_UNDERLINE = re.compile(r"\n {0,3}[-=]+[ \t]*(?:\n|\Z)")


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


class Masked(NamedTuple):
    """The text with everything hidden overwritten, at the same offsets."""

    text: str
    underlined: list[tuple[int, int, int, str]]
    open_fence: int | None = None  # A code fence that is never closed starts here.


def mask(text: str) -> Masked:
    blocks = Blocks(text)
    spans = list(blocks.hidden)
    for start, end in blocks.inline:
        if _MAY_HIDE.search(text, start, end):
            spans.extend(_hidden_inline(text, start, end))
    masked = overwrite(text, spans, HIDDEN)
    masked = overwrite(masked, _html_code(masked), HIDDEN)
    underlined = [heading for heading in blocks.underlined if masked[heading[1] - 1] != HIDDEN]
    return Masked(masked, underlined, blocks.open_fence)


def _html_code(text: str) -> Iterator[Span]:
    """Yield each `<code>` or `<pre>` element. A tag that is never closed hides nothing."""
    opened: dict[str, int] = {}
    for tag in _HTML_CODE_TAG.finditer(text):
        name = tag[2].lower()
        if not tag[1]:
            opened[name] = tag.start()
        elif name in opened:
            yield opened.pop(name), tag.end()


def hides_nothing(text: str) -> bool:
    """If this quick test passes, as it does for most pages, masking would change no link and no heading."""
    if "    " in text or "\t" in text:
        return False
    # One character is found several times faster than a longer needle.
    if ("~" in text and "~~~" in text) or ("<" in text and "<!--" in text) or ("$" in text and "$$" in text):
        return False
    if "<" in text and _HTML_CODE_TAG.search(text):
        return False
    if "\\" in text and ("\\[" in text or "\\]" in text or "\\`" in text):
        return False
    if "`" in text:
        pieces = text.split("`")
        if len(pieces) % 2 == 0 or "" in pieces[1:-1] or _NOT_HARMLESS.search("".join(pieces[1::2])):
            return False
    return not _UNDERLINE.search(text)


def overwrite(text: str, spans: Iterable[Span], filler: str) -> str:
    """Fill the spans, which may overlap, and keep their line ends."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces.append(text[position:start])
            if text.find("\n", start, end) < 0:
                pieces.append(filler * (end - start))
            else:
                pieces.append("\n".join([filler * len(line) for line in text[start:end].split("\n")]))
            position = end
    return "".join([*pieces, text[position:]]) if pieces else text


def _hidden_inline(text: str, position: int, end: int) -> Iterator[Span]:
    # Closers are looked up, or known to be absent, so a run of unmatched openers stays linear.
    runs: dict[int, list[int]] = {}
    for run in _BACKTICKS.finditer(text, position, end):
        runs.setdefault(len(run[0]), []).append(run.start())
    unclosed = set()
    while token := _INLINE_TOKEN.search(text, position, end):
        opener, position = token[0], token.end()
        if opener[0] == "`":
            starts = runs.get(len(opener), [])
            following = bisect_right(starts, token.start())
            if following < len(starts):
                position = starts[following] + len(opener)
                yield token.start(), position
        elif opener in ("\\[", "\\]"):
            yield token.span()
        elif opener in ("$$", "<!--") and opener not in unclosed:
            closer = "$$" if opener == "$$" else "-->"
            found = text.find(closer, token.start() + 2, end)
            if found < 0:
                unclosed.add(opener)
            else:
                position = found + len(closer)
                yield token.start(), position


def headings(text: str, masked: Masked) -> list[Heading]:
    found = list(map(Heading._make, masked.underlined))
    for match in _HEADING.finditer("\n" + masked.text):
        start, end = match.start(), match.end() - 1
        found.append(Heading(start, end, *_level_and_title(text[start:end])))
    return sorted(found) if masked.underlined else found


@lru_cache(maxsize=1024)  # A compiler gives every page the same few.
def _level_and_title(line: str) -> tuple[int, str]:
    marked = line.lstrip(" ")
    title = marked.lstrip("#")
    level, title = len(marked) - len(title), title.rstrip()
    unclosed = title.rstrip("#")
    return level, (unclosed if unclosed[-1:] in (" ", "\t") else title).strip()


def opening_title(text: str) -> Heading | None:
    """This is a shortcut for the usual page, which starts with a plain H1 that no code can hide."""
    match = _OPENING_TITLE.match(text)
    return Heading(match.start(1), match.end(1), 1, match[2].strip()) if match else None


def may_have_h1(text: str) -> bool:
    return bool(_H1_LINE.search("\n" + text))


def may_link(text: str) -> bool:
    """A text whose only links are URLs, such as a web clipping, need not be masked."""
    return "[[" in text or bool(_LOCAL_DESTINATION.search(text))


def links(text: str, visible: str) -> list[tuple[int, int, str]]:
    """List the start, end and raw target of each link. `link_target` finishes the target, and may leave nothing."""
    found = [(match.start(), match.end(), match[1]) for match in _WIKILINK_TARGET.finditer(visible)]
    if visible is not text:
        found = [
            (start, end, text[start + 2 : start + 2 + len(raw)] if HIDDEN in raw else raw) for start, end, raw in found
        ]
    if _LOCAL_DESTINATION.search(visible):
        wikilink_ends = {end for _, end, _ in found}
        for start, label_end, end, destination in markdown_links(visible):
            if label_end + 1 not in wikilink_ends and not URL_SCHEME.match(destination):
                path = nfc(unquote(_ESCAPED_SIGN.sub(r"\1", _path_of(destination))))
                found.append((start, end, path.replace("#", HIDDEN)))  # A decoded # is part of the name.
        found.sort()
    return found


def _path_of(destination: str) -> str:
    """Drop the anchor and the query. The question mark in `why?.md` belongs to the name."""
    path = destination.partition("#")[0]
    return path if path.lower().endswith(MARKDOWN_SUFFIXES) and "=" not in path else path.partition("?")[0]


def markdown_links(visible: str) -> Iterator[tuple[int, int, int, str]]:
    """Yield the start, the end of the label, the end and the destination of each `[label](destination)`."""
    opened: list[int] = []
    position = 0
    for match in _DESTINATION.finditer(visible):
        paragraph = visible.rfind("\n\n", position, match.start())
        if paragraph >= 0:
            opened, position = [], paragraph
        for bracket in _BRACKET.finditer(visible, position, match.start()):
            if bracket[0] == "[":
                opened.append(bracket.start())
            elif opened:
                opened.pop()
        position = match.start() + 1
        if opened:
            yield opened.pop(), match.start(), match.end(), match[1] or match[2] or ""


def without_nested_wikilinks(visible: str) -> str:
    """For llmwiki, `[[x]]` is no link inside a Markdown link, an autolink or a reference definition."""
    spans = [match.span() for pattern in (_AUTOLINK, _DEFINITIONS) for match in pattern.finditer(visible)]
    for start, label_end, end, _ in markdown_links(visible):
        spans.append((label_end if visible[start - 1 : start] == "!" else start, end))
    outside = overwrite(visible, spans, HIDDEN)
    nested = [link.span() for link in WIKILINK.finditer(visible) if outside[link.start()] == HIDDEN] if spans else []
    return overwrite(visible, nested, HIDDEN)


def anchored_links(text: str, visible: str) -> Iterator[tuple[int, bool, bool, str]]:
    """Of each local link with an anchor: its start, whether it is a wikilink, whether it names no file and so means
    its own, and the anchor.
    """
    wikilink_ends = set()
    for match in _WIKILINK_TARGET.finditer(visible):
        wikilink_ends.add(match.end())
        target, _, anchor = text[match.start(1) : match.end(1)].partition("#")
        if anchor := anchor.rstrip("\\").strip():
            yield match.start(), True, not target.strip(), anchor
    for start, label_end, _, destination in markdown_links(visible) if "](" in visible else ():
        target, _, anchor = destination.partition("#")
        if anchor and label_end + 1 not in wikilink_ends and not URL_SCHEME.match(target):
            yield start, False, not _path_of(target), nfc(unquote(anchor))


def target_span(written: str) -> tuple[int, int] | None:
    """Find where the target stands within one whole link, without its anchor and padding."""
    if match := _WIKILINK_TARGET.fullmatch(written):
        start, raw = match.start(1), match[1].partition("#")[0].rstrip("\\")
    elif match := next((found for found in _DESTINATION.finditer(written) if found.end() == len(written)), None):
        group = 1 if match[1] else 2
        start, raw = match.start(group), _path_of(match[group] or "")
    else:
        return None
    return start + len(raw) - len(raw.lstrip()), start + len(raw.rstrip())


def link_target(raw: str) -> str:
    """Drop the anchor, the padding, and the backslash that escapes a pipe in a table."""
    return raw.partition("#")[0].rstrip("\\").strip().replace(HIDDEN, "#")


def wikilink_label(inner: str) -> str:
    """Give what a reader sees of a wikilink."""
    target, _, label = inner.partition("|")
    return label.strip() or link_target(target).rpartition("/")[2]


def with_labels_for_wikilinks(text: str) -> str:
    return WIKILINK.sub(lambda link: wikilink_label(link[1]), text)
