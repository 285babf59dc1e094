"""Read-only probes that measure an LLM-compiled Markdown wiki."""

__version__ = "0.2.0"
