"""From a file to a typed table, and from that to the rows and columns of a study."""
