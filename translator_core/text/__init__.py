"""Everything between a message as typed and the clean sentences that an engine reads."""
