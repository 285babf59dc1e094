"""Benchmarks. Run one from the project folder: python -m benchmarks.NAME."""
