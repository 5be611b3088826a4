"""The errors that a user can cause and cure. All are ValueErrors, as scikit-learn expects."""


class DataError(ValueError):
    """A file, a sample or a label is broken or ambiguous."""


class SampleError(DataError):
    """One sample is broken. A caller that knows the samples' ids reports `cause` under the id."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(index, cause)
        self.index = index
        self.cause = cause

    def __str__(self) -> str:
        return f"Sample {self.index} (counting from 0): {self.cause}"


class LimitError(ValueError):
    """The work asked for does not fit a stated limit on size, memory or time."""


class NoMarginError(ValueError):
    """No weighting of the patterns separates the classes at the given settings."""
