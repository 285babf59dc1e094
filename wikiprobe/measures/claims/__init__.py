"""Does a text say only what its sources say? For one text, a vault, or labelled pairs; by look-up or by a judge."""
