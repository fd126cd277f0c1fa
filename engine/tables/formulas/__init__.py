"""New columns: from a formula's text to a tree, and from the tree to values."""
