"""The Data page: the table as it was read, and every choice about it."""
