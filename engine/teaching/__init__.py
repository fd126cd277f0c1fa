"""The numbers behind the Training page: what each round did, and to which rows."""
