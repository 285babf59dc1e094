"""What a page cites, and the notes behind it.

A source is traced in three steps: `parse.places` finds what a file points at, `source_notes` the note of each source
page, and `origins` the notes of each page. The last two ask `note_finder`, the one index of notes.
"""
