"""Classifiers on patterns."""
