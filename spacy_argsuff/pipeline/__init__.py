"""The three trainable components."""
