"""What an argument is, where paragraphs lie, and how results are kept on a Doc."""
