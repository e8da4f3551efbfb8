"""The thinc and torch models, their weights and the int8 runtime."""
