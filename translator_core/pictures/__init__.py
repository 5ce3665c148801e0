"""PNG pictures of what a network does."""
