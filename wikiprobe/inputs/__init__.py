"""Files, JSON, git, PDF and HTML, as text or data. Nothing here knows of vaults."""
