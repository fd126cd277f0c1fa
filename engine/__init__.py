"""Every number that Stumpwise shows. Nothing in this package imports Qt."""
