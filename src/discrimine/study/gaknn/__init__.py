"""The experiments of the GA/KNN paper, and their section of the report."""
