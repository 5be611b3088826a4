"""Feature selection and weighting for nearest neighbours, by a genetic algorithm."""
