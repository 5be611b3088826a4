"""The pattern search that every method and language shares."""
