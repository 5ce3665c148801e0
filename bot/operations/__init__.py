"""What an operator relies on: logs, health, metrics, the webhook listener and checks."""
