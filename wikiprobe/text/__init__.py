"""Names, words and specifics: text handling that knows nothing of vaults."""
