"""Sheets, keys and marks. The scorers and forced-choice must run on a Python without packages."""
