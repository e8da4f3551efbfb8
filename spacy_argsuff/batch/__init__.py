"""Score many documents: here or on Ray, into a folder that a later run can resume."""
