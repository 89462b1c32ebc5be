"""One module per kind of comparison: its tests, its section of the report, and its verdict on a claim."""
