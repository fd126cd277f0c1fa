"""Runs, other methods and existing scores, side by side on the same rows."""
