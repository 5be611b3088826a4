"""The stages that turn a dataset of text into one of trees."""
