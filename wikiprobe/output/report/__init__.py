"""The report as Markdown and as HTML, made from its JSON alone."""
