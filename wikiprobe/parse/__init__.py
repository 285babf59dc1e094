"""Turns one file's text into its facts: fields, sections, links and sentences. It knows of no other file."""
