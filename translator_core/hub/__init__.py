"""Marian and T5 translation models from the Hugging Face hub, run by CTranslate2 (the `hub` extra)."""
