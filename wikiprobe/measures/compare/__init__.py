"""Two builds of one wiki: what changed, and what was lost."""
