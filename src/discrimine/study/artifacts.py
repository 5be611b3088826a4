"""Reading what an earlier job wrote."""

from pathlib import Path

import pandas as pd
import pyarrow

from discrimine.errors import DataError


def read_table(path: Path) -> pd.DataFrame:
    with path.open("rb") as stream:
        try:
            return pd.read_parquet(stream)
        except (pyarrow.ArrowException, OSError) as error:
            raise DataError(
                f"{path} is damaged. Delete it, and the study makes it again. ({error})"
            ) from None
