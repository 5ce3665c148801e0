"""Describes photos: a frozen image encoder in front of the translator's decoder."""
