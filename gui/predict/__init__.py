"""The Predict page: one case typed into a form, or a whole file."""
