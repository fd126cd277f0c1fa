"""What leaves the program: the report, the points card, the model file and rows of risks."""
