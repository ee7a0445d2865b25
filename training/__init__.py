"""Gathers open audio, trains the built-in separation model on it and scores the result."""
