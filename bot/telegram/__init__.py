"""The Telegram front end. A message goes from `delivery.inbox` through `routing` to `delivery.outbox`."""
