"""Which file plays which part.

`stated` holds what the owner's flags and settings say, `declared` reads names and types, and `linked` reads what points
where. `infer` joins them by one rule, and `model.Layout` holds the answer.
"""
