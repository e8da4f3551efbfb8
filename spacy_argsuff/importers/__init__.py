"""A researcher's annotated data to gold Docs."""
