"""Runs a model folder on the int8 path. Nothing here imports TensorFlow."""
