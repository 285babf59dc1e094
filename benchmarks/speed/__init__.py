"""Wall time and peak memory of every command. See docs/performance.md."""
