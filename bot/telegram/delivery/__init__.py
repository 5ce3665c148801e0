"""Updates in and replies out, with none lost, in order within a chat, and within Telegram's limits."""
