"""The only code that reads a vault. `reader.read_vault` is the way in."""
