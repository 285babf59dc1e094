"""Sheets, keys and marks. Everything here runs on a Python without packages."""
