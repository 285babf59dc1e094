"""Sheets, keys and marks. What the scorers and forced-choice use runs on a Python without packages."""
