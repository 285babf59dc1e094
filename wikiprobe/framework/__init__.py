"""What a probe is made of, and what it is given when it runs."""
