"""One module for each thing a person can do. A handler reads a Turn and fills it with what should happen."""
