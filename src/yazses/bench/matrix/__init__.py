"""The language matrix: a smoke test of each language through dictation and files."""
