"""Specifics are the parts of a text that can be looked up: names, numbers, dates and quotations.

`extract` finds them in a text, and `source` looks them up in another. Both take time in line with their input.
"""
