"""Small llmwiki projects, and lint's findings on them."""

import hashlib
import json

from support import run

LONG = "A sentence that is long enough not to be taken for an empty page."
TEN_LINES = "".join(f"line {number}\n" for number in range(1, 11))


def page(body=LONG, *fields, title=None):
    lines = ["summary: In short", *([f"title: {title}"] if title else []), *fields]
    return "---\n" + "\n".join(lines) + f"\n---\n{body}\n"


def state(**sources):
    """name=(text when compiled, pages that it owns...), for sources/name.md."""
    entries = {
        f"{name}.md": {"hash": hashlib.sha256(text.encode()).hexdigest(), "concepts": pages, "compiledAt": "2026"}
        for name, (text, *pages) in sources.items()
    }
    return json.dumps({"version": 1, "indexHash": "", "sources": entries})


def lint(vault, *flags):
    outcome = run("lint", "--vault", vault, *flags, "--json", "-")
    assert outcome.code in (0, 1), outcome.err
    return outcome.json


def found(vault, rule, *keys):
    """The findings of one rule: for each the value of the key, or of several keys."""
    picked = [tuple(f[key] for key in keys) for f in lint(vault)["findings"] if f["rule"] == rule]
    return [values[0] for values in picked] if len(keys) == 1 else picked
