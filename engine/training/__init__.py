"""A whole run: split the rows, fit the models, and keep their held-out risks."""
