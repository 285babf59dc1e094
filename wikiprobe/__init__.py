"""Read-only probes that measure an LLM-compiled Markdown wiki."""

__version__ = "0.3.0"
