"""Rules about a page that was not written out whole, or not once."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import opens_with_another_block, stray_fields
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.endings import find_cut
from wikiprobe.probes.lint.repeats import find_repeat
from wikiprobe.probes.lint.rule import WARNING, Hit, page_rule
from wikiprobe.text.phrases import count

# A title, or one line in which the model announces the page, may stand above the fence.
_OPENING_FENCE = re.compile(r"\s{0,99}(?:[^`~\s].{0,200}\n\s{0,9})?(```+|~~~+) ?(markdown|md|ya?ml|text|) *\n", re.I)
_HEADING = re.compile(r"^#{1,3} \S.*\n", re.M)
_BLOCK_UNDER_TITLE = re.compile(r"\s{0,99}# .*\n\s{0,9}(?=---)")
_BLOCK_FURTHER_DOWN = re.compile(r"\n---[ \t]*\n[a-z_]{1,40}: ")
_REMARK_LINES = 3
_USUAL_FIELDS = frozenset(("title", "type", "tags", "aliases", "sources", "created", "updated", "summary"))
_LIST_FIELDS = ("aliases", "tags", "sources", "related")
_FEWEST_ENTRIES = 4
_PLAINLY_REPEATED = 0.4  # of the page; a transcript or a manual may have a smaller part twice on purpose


@page_rule(
    "fenced-page",
    WARNING,
    label="page[s] wrapped in a code fence",
    cost=0,
    example={"wiki/concepts/tea.md": "```markdown\n# Tea\n\nA leaf.\n```"},
)
def fenced_page(page: Document, _: LintContext) -> Iterator[Hit]:
    """The page, or its body, is wrapped in a code fence."""
    if (start := wrapping_fence(page)) is not None:
        message = "the page is wrapped in a code fence, so it shows as code; delete this line and the closing one"
        yield Hit(page.path, page.line_at(start), message)


def wrapping_fence(document: Document) -> int | None:
    body = document.body
    opening = _OPENING_FENCE.match(body)
    if not opening:
        return None
    fence, inside = opening[1], body[opening.end() :]
    closing = inside.find("\n" + fence)
    fenced = inside if closing < 0 else inside[: closing + 1]
    # The Related and Mentions lists are added by the compiler's code, after the model's reply.
    own_end = next((section.start for section in document.sections if section.start > opening.end()), len(body))
    after = body[opening.end() + len(fenced) + len(fence) : own_end].strip()
    is_remark = after.count("\n") <= _REMARK_LINES and len(after) < len(fenced) and not _HEADING.search(after + "\n")
    wraps_all = not after or after.endswith(fence) or is_remark
    is_first = not body[: opening.start(1)].strip()
    if opening[2].lower() in ("markdown", "md"):
        is_a_page = (
            (is_first and not after)
            or "\n## " in fenced
            or (bool(_HEADING.search(fenced)) and not document.title_heading)
        )
    else:
        has_title = is_first and not after and fenced.startswith("# ") and fenced.rstrip().endswith((".", "。"))
        is_a_page = has_title or "\n## " in fenced or (fenced.startswith("---") and bool(_HEADING.search(fenced)))
    return opening.start(1) if wraps_all and is_a_page else None


@page_rule(
    "stray-frontmatter",
    WARNING,
    label="page[s] whose frontmatter shows as text",
    cost=0,
    example={"wiki/concepts/tea.md": "---\ntype: concept\n---\n---\ntags: [drink]\n---\nA leaf."},
)
def stray_frontmatter(page: Document, _: LintContext) -> Iterator[Hit]:
    """A block of fields stands in the text: a second block, a fenced one, or one without its opening line."""
    start = _stray_block(page)
    if start is not None and wrapping_fence(page) is None:
        text = page.body[start:]
        line = page.line_at(len(page.body) - len(text.lstrip()))
        yield Hit(page.path, line, f"these fields show as text and set nothing; {_mend(page, text, start)}")


def _stray_block(document: Document) -> int | None:
    body = document.body
    if opens_with_another_block(body) or not _USUAL_FIELDS.isdisjoint(stray_fields(body)):
        return 0
    if (title := _BLOCK_UNDER_TITLE.match(body)) and not _USUAL_FIELDS.isdisjoint(stray_fields(body[title.end() :])):
        return title.end()
    further = _BLOCK_FURTHER_DOWN.search(document.visible)
    is_a_block = further and len(_USUAL_FIELDS.intersection(stray_fields(body[further.start() :]))) > 1
    return further.start() if further and is_a_block else None


def _mend(document: Document, block: str, start: int) -> str:
    if document.head:
        return "move what is new into the frontmatter above, and delete this block"
    if start:
        return "move the block to the top of the file"
    return "delete the code fence around them" if block.lstrip().startswith("`") else "add a line `---` above them"


@page_rule(
    "truncated-page",
    WARNING,
    label="page[s] that [is|are] cut off",
    cost=0,
    example={"wiki/concepts/tea.md": "Tea is a leaf.\n\nIt is picked by hand in spring and then left to dry in the"},
)
def truncated_page(page: Document, _: LintContext) -> Iterator[Hit]:
    """The text stops in mid-sentence, or inside a code fence, a link or a table row.

    Where only a full stop is missing, or the open fence is empty, it is a lead.
    """
    if (cut := find_cut(page)) and wrapping_fence(page) is None:
        yield Hit(page.path, page.line_at(cut.offset), cut.message, standing=None if cut.is_sure else LEAD)


@page_rule(
    "repeated-text",
    WARNING,
    label="page[s] with repeated text or list entries",
    cost=0,
    example={"wiki/concepts/tea.md": "---\naliases: [Cha, Chai, Cha, Chai]\n---\nA leaf."},
)
def repeated_text(page: Document, _: LintContext) -> Iterator[Hit]:
    """The body or a long passage stands twice, or half the entries of a list field are repeats.

    It is a lead unless nearly the whole page stands twice.
    """
    if repeat := find_repeat(page):
        first = page.line_at(repeat.first)
        message = f"{count(repeat.size, 'character')} repeat the text from line {first} on; keep one copy"
        is_plain = repeat.size >= _PLAINLY_REPEATED * len(page.body)
        yield Hit(page.path, page.line_at(repeat.again), message, standing=None if is_plain else LEAD)
    for name in _LIST_FIELDS:
        listed = page.fields.get(name)
        entries = [entry for entry in listed if isinstance(entry, str)] if isinstance(listed, list) else []
        if len(entries) >= max(2 * (distinct := len(set(entries))), _FEWEST_ENTRIES):
            message = f"`{name}` has {len(entries):,} entries, {distinct:,} of them distinct; keep one of each"
            cause = f"`{name}` repeats its entries; keep one of each"
            yield Hit(page.path, page.line_of_field(name), message, name, cause=cause)
