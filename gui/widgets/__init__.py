"""The building blocks that every page shares."""
