"""The recipe of the built-in voice encoder."""
