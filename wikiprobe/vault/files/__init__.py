"""What is on disk, or in a git revision."""
