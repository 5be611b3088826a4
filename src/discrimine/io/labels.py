"""Labels from a second file."""

from pathlib import PurePosixPath

from discrimine.io.checks import sample_ids
from discrimine.io.options import ReadOptions
from discrimine.io.samples import Draft
from discrimine.io.sheets import ROLES, Sheet, fold
from discrimine.io.source import Source


def attach_in_order(draft: Draft, source: Source) -> None:
    """Label the samples from a file with one label per line, perhaps under a header."""
    labels = [line for _, line in source.lines()]
    if labels and fold(labels[0]) in ROLES["label"]:
        labels = labels[1:]
    if len(labels) != len(draft.X):
        raise source.error(f"there are {len(labels):,} labels for {len(draft.X):,} samples.")
    draft.labels = labels


def attach_by_id(draft: Draft, sheet: Sheet, options: ReadOptions) -> None:
    """Label the samples, and perhaps group them, from a table that names them by id or by file name."""
    label = sheet.find("label", options.label_column)
    group = sheet.find("group")
    others = [name for name in sheet.frame.columns if name not in (label, group)]
    chosen = {fold(name) for name in (options.id_column, options.case_column) if name}
    keys = [name for name in others if fold(name) in chosen] or (others if len(others) == 1 else [])
    key = keys[0] if keys else sheet.find("id") or sheet.find("case")
    if label is None or key is None:
        raise sheet.source.error(
            f"a file of labels needs the columns 'id' and 'label', but has {sheet.column_list}. "
            "Rename them, or pass `label_column=`."
        )
    ids = sample_ids(draft)
    rows = _rows_by_id(sheet, key, label, set(ids))
    if absent := [index for index, name in enumerate(ids) if name not in rows]:
        cause = f"{sheet.source.path} has no label for {ids[absent[0]]!r} ({len(absent):,} missing in all)."
        raise draft.source.error(cause, draft.place(absent[0]))
    if unused := sorted(rows.keys() - set(ids)):
        cause = f"{unused[0]!r} has a label but is not in {draft.source.path} ({len(unused):,} in all)."
        sheet.source.warn(cause, rows[unused[0]])
    places = [rows[name] for name in ids]
    draft.labels = sheet.texts(label).loc[places].tolist()
    draft.groups = sheet.texts(group).loc[places].tolist() if group else draft.groups


def _rows_by_id(sheet: Sheet, key: str, label: str, ids: set[str]) -> dict[str, int]:
    rows: dict[str, int] = {}
    labels = sheet.texts(label).to_dict()
    for place, name in sheet.texts(key).items():
        stem = name.removesuffix(PurePosixPath(name).suffix)
        name = stem if name not in ids and stem in ids else name
        if labels[rows.setdefault(name, place)] != labels[place]:
            raise sheet.source.error(
                f"{name!r} has another label on {sheet.source.unit} {rows[name]}.", place
            )
    return rows
