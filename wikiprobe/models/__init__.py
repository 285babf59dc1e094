"""The only code that opens a connection: one client, an embedder and a judge on it, and their cache."""
