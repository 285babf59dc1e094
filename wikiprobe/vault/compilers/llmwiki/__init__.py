"""The files that llmwiki keeps under `.llmwiki/`. Each reader raises Unreadable, with the cause, for a corrupt one."""
