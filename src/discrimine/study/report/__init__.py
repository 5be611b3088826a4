"""The report: what a section holds, and the forms in which it goes out."""
