"""The Compare page: runs, other methods and existing scores, on the same rows."""
