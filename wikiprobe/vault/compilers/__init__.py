"""What is particular to one compiler: the obsidian-llm-wiki plugin, or llmwiki."""
