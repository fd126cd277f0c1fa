"""Preparing the table: names, new columns and one row a patient."""
