"""Which file plays which part. `infer.infer_layout` works it out once, and `model.Layout` holds the answer."""
