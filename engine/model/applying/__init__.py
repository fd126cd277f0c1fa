"""A frozen model on new cases: one at a time, or a whole file."""
