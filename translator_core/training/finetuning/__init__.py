"""Continues training the active model on feedback, and promotes the result only if it is better."""
