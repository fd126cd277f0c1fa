"""What the window and the exports both show: charts, number formats and sentences."""
