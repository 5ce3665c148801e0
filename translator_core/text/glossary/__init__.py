"""Terms with a fixed translation: found in a message, and put grammatically into its translation."""
