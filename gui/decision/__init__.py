"""The Decision page: what each cut-off finds, misses and costs."""
