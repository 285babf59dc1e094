"""A small vault under git, and what check finds in it."""

import subprocess

from support import run, write_files


def page(title, body, sources="garden.md", fields="tags: [plants]\n"):
    return f"---\ntitle: {title}\n{fields}sources: [{sources}]\n---\n# {title}\n\n{body}\n"


TOMATO = (
    "Tomatoes need 8 hours of direct sun in the greenhouse. They grow well beside [[basil]].\n\n"
    "## Blight\n\nLate blight spreads through damp leaves during cool summer nights."
)
BASIL = "Basil is sown indoors under glass early in spring. It keeps whitefly away from [[tomato]]."
GARDEN = (
    "# Garden\n\nTomatoes need 8 hours of direct sun in the greenhouse. They grow well beside basil.\n\n"
    "Late blight spreads through damp leaves during cool summer nights.\n\n"
    "Basil is sown indoors under glass early in spring. It keeps whitefly away from tomato plants.\n"
)
LOG = "# Log\n\n## 2024-03-01\n\nIngested the garden note.\n"
VAULT = {
    "raw/garden.md": GARDEN,
    "wiki/concepts/tomato.md": page("Tomato", TOMATO),
    "wiki/concepts/basil.md": page("Basil", BASIL),
    "wiki/index.md": "- [[tomato]]\n- [[basil]]\n",
    "wiki/log.md": LOG,
}


def git(folder, *arguments, check=True):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True)


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "A change")


def repository(folder, files=VAULT):
    write_files(folder, files)
    git(folder, "init")
    commit(folder)
    return folder


def edit(vault, path, old, new):
    text = (vault / path).read_text("utf-8")
    assert old in text
    write_files(vault, {path: text.replace(old, new)})


def checked(vault, *flags):
    outcome = run("check", "--vault", vault, *flags, "--json", "-")
    assert outcome.code < 2, outcome.err
    return outcome.json


def found(vault, *flags):
    return [(one["level"], one["kind"], one["file"]) for one in checked(vault, *flags)["findings"]]
