"""The settings, and the files that users keep them in."""
