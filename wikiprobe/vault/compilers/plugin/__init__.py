"""What is particular to the obsidian-llm-wiki plugin."""
