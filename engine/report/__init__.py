"""The report and the printed points card, as documents that HTML and PDF both show."""
