"""What the chat window calls. It is one chat, with an id that Telegram never gives out."""
