"""Puts the probes' answers and actions together, as text, Markdown and HTML; and compares two builds."""
