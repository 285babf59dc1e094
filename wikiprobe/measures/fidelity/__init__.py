"""How much of a wiki is still there after a round trip through an artifact."""
