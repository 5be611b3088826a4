"""The native files, JSON Lines and parquet: reading their rows, and writing a dataset."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from discrimine.errors import LimitError
from discrimine.files import replacing
from discrimine.io.graphs import graph_record
from discrimine.io.options import ReadOptions
from discrimine.io.samples import SAMPLE_COLUMNS, Dataset
from discrimine.io.sheets import MAX_COLUMNS, Sheet
from discrimine.io.source import Source, Symbols, brief

LAYOUT_KEY = b"discrimine"
"""Under this key a parquet file of ours says which column plays which role."""
ROWS_PER_BATCH = 4096


class MixedList(list[Any]):
    """Marks a list that holds more than text and numbers. A sheet's other lists hold shared strings."""


def read_json_lines(source: Source, options: ReadOptions) -> Sheet:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    return _sheet(
        source, ((place, source.parse_json(line, place, decoder)) for place, line in source.lines())
    )


def read_json_array(source: Source, options: ReadOptions) -> Sheet:
    records = source.parse_json(source.text(), decoder=json.JSONDecoder(object_pairs_hook=_without_repeats))
    return _sheet(
        replace(source, unit="record"), enumerate(records if isinstance(records, list) else [records], 1)
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("an object has the same key twice")
    return record


def _sheet(source: Source, records: Iterable[tuple[int, Any]]) -> Sheet:
    symbols = Symbols()
    columns: dict[str, list[Any]] = {}
    places: list[int] = []
    for place, record in records:
        if not isinstance(record, dict):
            example = '{"id": "a", "label": "pass", "events": ["open", "close"]}'
            raise source.error(f"expected an object such as {example}, got {brief(record)}.", place)
        for name, value in record.items():
            column = columns.setdefault(name, [])
            column.extend([None] * (len(places) - len(column)))
            column.append(share_list(value, symbols) if type(value) is list else value)
        places.append(place)
        if len(columns) > MAX_COLUMNS or len(columns) > 1000 + 100 * len(record):
            raise LimitError(
                f"{source.path}: by {source.unit} {place} there are {len(columns):,} different keys."
            )
    if not columns:
        raise source.error("the file is empty.")
    padded = {
        name: _objects(column + [None] * (len(places) - len(column))) for name, column in columns.items()
    }
    return Sheet(source, pd.DataFrame(padded, index=places, dtype=object), typed=True)


def share_list(values: list[Any], symbols: Symbols) -> list[Any]:
    """Share a list's strings as it is read, or 30 million events would take 2 GB for a while."""
    try:
        return symbols.share(values)
    except TypeError:  # refused later, if the column is used at all
        return MixedList(values)


def _objects(values: list[Any]) -> Any:
    return np.fromiter(values, object, len(values))


def read_parquet(source: Source, options: ReadOptions) -> Sheet:
    import pyarrow.parquet as pq

    source, symbols = replace(source, unit="row"), Symbols()
    with source.open_bytes() as stream:
        try:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            schema = file.schema_arrow
            lists: dict[str, list[Any]] = {field.name: [] for field in schema if _is_list(field.type)}
            for batch in file.iter_batches(ROWS_PER_BATCH, columns=list(lists)) if lists else ():
                batch.validate(full=True)
                for name, values in lists.items():
                    values.extend(_lists(batch[name], symbols))
            table = file.read([name for name in schema.names if name not in lists], use_pandas_metadata=False)
            table.validate(full=True)
            frame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
            frame = frame.reindex(range(file.metadata.num_rows))
            for name, values in lists.items():
                frame[name] = _objects(values)
            layout = dict(json.loads((schema.metadata or {}).get(LAYOUT_KEY, "{}")))
            frame = frame[[name for name in schema.names if not name.startswith("__index_level_")]]
        except (pa.ArrowException, OSError, ValueError, TypeError, KeyError) as error:
            raise source.error(
                f"this is not a whole, readable parquet file ({str(error).strip()})."
            ) from None
    return Sheet(source, frame.set_axis(np.arange(1, len(frame) + 1)), typed=True, layout=layout)


def _is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _lists(column: Any, symbols: Symbols) -> list[Any]:
    flat = column.flatten()
    if column.null_count or flat.null_count or pa.types.is_nested(flat.type) or not len(flat):
        return [values and share_list(values, symbols) for values in column.to_pylist()]
    coded = pc.dictionary_encode(flat)
    entries = _objects(symbols.share(coded.dictionary.to_pylist()))[coded.indices.to_numpy()].tolist()
    bounds = np.append(0, pc.list_value_length(column).to_numpy().cumsum()).tolist()
    return [entries[start:end] for start, end in pairwise(bounds)]


def write_dataset(dataset: Dataset, path: str | PathLike[str]) -> None:
    """Write a dataset as .parquet, .jsonl or .jsonl.gz. The same dataset gives the same bytes."""
    name = Path(path).name.lower()
    if not name.endswith((".parquet", ".jsonl", ".jsonl.gz")):
        raise ValueError(f"{path}: a dataset is written as .parquet, .jsonl or .jsonl.gz.")
    frame, layout = _frame(dataset, graphs_as_text=name.endswith(".parquet"))
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if name.endswith(".parquet"):
            _write_parquet(frame, layout, stream)
        elif name.endswith(".gz"):
            with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
                packed.writelines(_json_lines(frame))
        else:
            stream.writelines(_json_lines(frame))


def _frame(dataset: Dataset, graphs_as_text: bool) -> tuple[pd.DataFrame, dict[str, Any]]:
    layout: dict[str, Any] = {"kind": dataset.kind}
    if dataset.kind == "table":
        frame = dataset.X.reset_index(drop=True).rename(columns=str)
    else:
        stored = [_stored(sample, dataset.kind) for sample in dataset.X]
        if dataset.kind == "graphs" and graphs_as_text:
            stored = list(map(json.dumps, stored))
        frame = pd.DataFrame({SAMPLE_COLUMNS[dataset.kind]: _objects(stored)})
    roles = {"time": dataset.times, "group": dataset.groups, "label": dataset.y, "id": dataset.ids}
    for role, values in roles.items():
        name = role
        while name in frame.columns:  # a table may have a feature of that name
            name = f"_{name}"
        layout[f"{role}_column"] = "" if values is None else name
        if values is not None:
            frame.insert(0, name, values)
    return frame, layout


def _stored(sample: Any, kind: str) -> Any:
    if kind == "graphs":
        return graph_record(sample)
    if kind == "items":
        return sorted(map(str, sample))
    return sample if isinstance(sample, str | list) else list(sample)


def _write_parquet(frame: pd.DataFrame, layout: dict[str, Any], stream: Any) -> None:
    import pyarrow.parquet as pq

    table = pa.Table.from_pandas(frame, preserve_index=False)
    table = table.replace_schema_metadata({LAYOUT_KEY: json.dumps(layout)})
    pq.write_table(table, stream, row_group_size=4 * ROWS_PER_BATCH, write_page_checksum=True)


def _json_lines(frame: pd.DataFrame) -> Iterator[bytes]:
    for values in frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None):
        record = dict(zip(frame.columns, values, strict=True))
        yield json.dumps(record, ensure_ascii=False, separators=(",", ":"), default=_plain).encode() + b"\n"


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)
