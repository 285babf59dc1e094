"""What a link leads to, or may have meant."""
