"""The provenance line, JSON, tables and safe writing."""
