"""For each language its conventions (.toml) and word counts (.tsv). Both are optional."""
