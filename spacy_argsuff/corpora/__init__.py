"""Annotated data as Docs, and the samples that training draws from them."""
