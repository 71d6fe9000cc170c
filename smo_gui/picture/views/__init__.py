"""Each view turns what it is given, and a Page, into a Picture."""
