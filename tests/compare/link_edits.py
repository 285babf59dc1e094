"""Edit the dead links of a vault on disk, as its owner would."""

from pathlib import Path

from support import write_files

from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault


def dead_links(root):
    vault = read_vault(str(root), VaultOptions())
    links = (link for page in vault.pages for link in vault.links(page))
    return [link for link in links if link.resolution.path is None and link.zone != MENTIONS]


def rewrite(root, links, replacement):
    """`replacement(link)` takes the place of each link."""
    texts = {link.file: link.document.head + link.document.body for link in links}
    for link in sorted(links, key=lambda link: -link.start):
        text, head = texts[link.file], len(link.document.head)
        texts[link.file] = text[: head + link.start] + replacement(link) + text[head + link.end :]
    write_files(root, texts)


def to_first_candidate(link):
    return f"[[{link.resolution.candidates[0].removesuffix('.md')}|{link.label}]]"


def add_stubs(root, links):
    paths = {link.target.lower(): Path("wiki", link.target + ".md") for link in links}
    write_files(root, dict.fromkeys(paths.values(), "---\nstub: true\n---\n> Stub created by Fix Dead Links.\n"))
    return len(paths)
