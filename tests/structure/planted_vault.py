"""A generated vault whose numbers follow from its plan, in several spellings.

There are 12 notes. The first 8 are ingested, and each of those has a source page and 5 pages. Every page lists its
4 siblings as related. In each group of 5:

  page 0  also links, in prose, to page 0 of group 0 (the hub; in the hub itself that is a self-link)
  page 1  has 2 more Related entries, both dead: one near the group's page 0, one that names an uningested note
  page 2  has a dead link in prose, and a loose one to page 3 by its alias
  page 4  is a stub

Each page also has a link in code and a link to its note under Mentions. Note k links to every earlier note. An
ingested note names its pages 0 to 3 and, from note 1 on, the hub. Two pages without origins or links stand apart.
"""

import unicodedata
from typing import NamedTuple
from urllib.parse import quote

NOTES, GROUPS, SIZE = 12, 8, 5


class Spelling(NamedTuple):
    encoding: str = "utf-8"
    line_end: str = "\n"
    name_form: str = "NFC"
    text_form: str = "NFC"
    list_form: str = "block"
    markdown_links: bool = False
    related: str = "Related Concepts"
    mentions: str = "Mentions in Source"
    after_heading: str = "\n"
    bullet: str = "- "

    def link(self, target):
        return f"[{target}]({quote(target)}.md)" if self.markdown_links else f"[[{target}|{target}]]"

    def field(self, name, values):
        if self.list_form == "inline":
            return f"{name}: [" + ", ".join(f'"{value}"' for value in values) + "]\n"
        item = {"block": '  - "{}"\n', "unquoted": "- {}\n"}[self.list_form]
        return f"{name}:\n" + "".join(map(item.format, values))

    def section(self, title, items):
        return f"\n## {title}\n" + "".join(f"{self.after_heading}{self.bullet}{item}\n" for item in items)

    def save(self, files):
        return {
            unicodedata.normalize(self.name_form, path): unicodedata.normalize(self.text_form, text)
            .replace("\n", self.line_end)
            .encode(self.encoding)
            for path, text in files.items()
        }


def page_name(group, number):
    return f"thé-{group}-{number}"


def note_name(number):
    return f"Récit {number:02}"


def _page(group, number, spelling):
    link = spelling.link
    related = [link(f"concepts/{page_name(group, other)}") for other in range(SIZE) if other != number]
    prose = f"Code holds no link: `{link('nowhere')}`."
    if number == 0:
        prose += f" See {link(page_name(0, 0))}."
    if number == 1:
        related += [link(f"entities/{page_name(group, 0)}"), link(f"concepts/{note_name(GROUPS + group % 2)}")]
    if number == 2:
        prose += f" See {link('never written')} and {link(f'crème {group} 3')}."
    return (
        "---\n"
        + spelling.field("sources", [f"[[sources/s{group}_0a1b2c]]"])
        + spelling.field("aliases", [f"Crème {group} {number}"])
        + "stub: true\n" * (number == 4)
        + f"---\n\n{prose}\n"
        + spelling.section(spelling.related, related)
        + spelling.section(spelling.mentions, [f'"A quote." — {link(f"Notes/{note_name(group)}")}'])
    )


def planted_files(spelling):
    files = {
        "wiki/index.md": spelling.link("lonely"),
        "wiki/concepts/lonely.md": "---\n" + spelling.field("aliases", ["Crème 0 4"]) + "---\n",
        "wiki/entities/lonely.md": "No links.\n",
    }
    for number in range(NOTES):
        text = " ".join(spelling.link(note_name(earlier)) for earlier in range(number)) + "\n"
        if number < GROUPS:
            text += ", ".join(f"Crème {number} {page}" for page in range(SIZE - 1)) + ", thé 0 0\n" * (number > 0)
        files[f"Notes/{note_name(number)}.md"] = text
    for group in range(GROUPS):
        files[f"wiki/sources/s{group}_0a1b2c.md"] = f'---\nsource_file: "[[Notes/{note_name(group)}.md]]"\n---\n'
        for number in range(SIZE):
            files[f"wiki/concepts/{page_name(group, number)}.md"] = _page(group, number, spelling)
    return spelling.save(files)
