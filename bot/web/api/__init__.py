"""The HTTP API, which answers as LibreTranslate does. It stores nothing."""
