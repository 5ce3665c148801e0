"""What the bot decides, whatever carries the messages: Telegram and the chat window both call this."""
