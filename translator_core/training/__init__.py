"""Corpora, training, fine-tuning and evaluation."""
