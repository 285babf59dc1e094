"""One wiki on drinks, written with the habits of different agents. The right answers are the constants here."""

NOTES = ["tea", "coffee", "cocoa", "mate", "rooibos", "chicory"]  # all but the last are ingested
INGESTED = NOTES[:-1]
PAGES = {f"{note}-{topic}": [note] for note in INGESTED for topic in ("origin", "brewing")}
PAGES.update({"caffeine": ["tea", "coffee", "mate"], "water": ["tea", "cocoa"]})
COUNTS = {"pages": 12, "notes": 6, "ingested": 5, "pages_with_origin": 12, "pages_with_related": 12}


def frontmatter(*lines):
    return "---\n" + "".join(f"{line}\n" for line in lines if line) + "---\n"


def bullets(items):
    return "".join(f"- {item}\n" for item in items)


def in_a_field(targets):
    return "sources:\n" + "".join(f'  - "[[{target}]]"\n' for target in targets).rstrip("\n"), ""


def as_slugs(targets):
    return f"based_on: [{', '.join(target.rpartition('/')[2] for target in targets)}]", ""


def as_mappings(targets):
    return "evidence:\n" + "\n".join(f"  - kind: article\n    path: {target}.md" for target in targets), ""


def in_a_section(targets):
    return "", "\n## Quellen\n" + bullets(f"[[{target}]], read in May" for target in targets)


def in_a_line(targets):
    return "", "\n**出典**: " + ", ".join(f"[[{target}]]" for target in targets) + "\n"


def below_a_label(targets):
    return "", "\n**Drawn from:**\n" + bullets(f"`{target}.md`" for target in targets)


def in_footnotes(targets):
    return "", "\n" + "".join(f"[^{number}]: [[{target}]]\n" for number, target in enumerate(targets))


def in_passing(targets):
    return "", "".join(
        f"\nMuch is known of it, and more is said (Quelle: {target.rpartition('/')[2]}.md, p. 3).\n"
        for target in targets
    )


def in_a_callout(names):
    return "", "\n> [!tip] Mehr dazu\n> " + " · ".join(f"[[{name}]]" for name in names) + "\n"


def under_a_heading(names):
    return "", "\n## Further reading\n" + bullets(f"[[{name}]] — a neighbour" for name in names)


def after_a_label(names):
    return "", "\nVoir aussi : " + " · ".join(f"[[{name}]]" for name in names) + "\n"


def as_a_property(names):
    return "neighbours: [" + ", ".join(f'"[[{name}]]"' for name in names) + "]", ""


def drinks(
    *, origins=in_a_field, related=under_a_heading, pages="wiki/concepts", summaries="wiki/sources", notes="raw"
):
    """With `summaries` None, the pages cite the notes themselves."""

    def at(folder, name):
        return f"{folder}/{name}" if folder else name

    names = list(PAGES)
    files = {
        at(notes, f"{note}-article.md"): f"# All about {note}\n\n" + f"People have drunk {note} for ages.\n\n" * 40
        for note in NOTES
    }
    for number, (name, own) in enumerate(PAGES.items()):
        cited = [at(notes, f"{n}-article") if summaries is None else at(summaries, f"on-{n}") for n in own]
        lists = related([names[(number + step) % len(names)] for step in (1, 2, 5)]), origins(cited)
        head = frontmatter(f"title: {name}", "kind: topic", "created: 2026-01-02", *(field for field, _ in lists))
        text = f"# {name}\n\n## Summary\nA page on {name}, which is much like [[{names[number - 1]}]] in some ways.\n"
        files[at(pages, f"{name}.md")] = head + text + "".join(part for _, part in lists)
    for note in INGESTED if summaries is not None else []:
        head = frontmatter(
            f"title: On {note}", "kind: digest", "created: 2026-01-02", f"raw: {notes}/{note}-article.md"
        )
        files[at(summaries, f"on-{note}.md")] = f"{head}# On {note}\n\nThe article tells of [[{note}-origin]].\n"
    return files


SCAFFOLDING = {
    "README.md": "# My wiki\nStart at [[caffeine]].",
    "CLAUDE.md": "Write pages like [[Some Page]].",
    "docs/setup.md": "Install it.",
    "templates/page.md": frontmatter("title: '{{title}}'") + "# {{title}}",
    "reports/tea-article.md": "Wrote [[tea-origin]] and [[tea-brewing]].",
    **{
        f"tests/fixtures/{n}/wiki/concepts/{p}.md": frontmatter("sources: [raw/x.md]") + "[[a]] [[b]]"
        for n in "xy"
        for p in "ab"
    },
}
