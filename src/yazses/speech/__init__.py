"""Models, and turning speech into text with them."""
