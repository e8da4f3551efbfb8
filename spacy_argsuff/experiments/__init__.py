"""Cross-validated experiments and fine-tuning, all through `spacy train`."""
