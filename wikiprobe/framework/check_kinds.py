"""The kinds of finding that check adds to lint's rules. Every command that reads [[accept]] has to know them."""

CHECK_KINDS = (
    "figure-differs",
    "distorts",
    "contradicts",
    "note-changed",
    "log-rewritten",
    "not-in-notes",
    "add-source",
    "text-removed",
    "loses",
    "field-lost",
    "section-dropped",
    "obsidian-links",
)
