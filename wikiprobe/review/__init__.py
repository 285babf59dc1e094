"""Meaning needs a reader: we gather the evidence, someone else judges, and we check the judge."""
