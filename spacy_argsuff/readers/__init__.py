"""Users' files as text."""
