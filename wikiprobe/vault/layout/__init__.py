"""Which folders and files of a vault play which part."""
