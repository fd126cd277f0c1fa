"""Start Stumpwise."""
