"""Reading and writing datasets and models."""
