"""One file a probe, or one folder where it has parts. All that is particular to a probe lives there."""
