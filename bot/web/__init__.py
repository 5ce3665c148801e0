"""The front end for a browser or a program: the chat window and the HTTP API."""
