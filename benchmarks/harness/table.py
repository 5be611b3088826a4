"""Results as Markdown."""

from collections.abc import Iterable

from benchmarks.harness.running import Result, Row

BESIDE = ["Work", "Beside", "CPU s, ours / peer", "CPU ratio", "Wall ratio", "Memory ratio", "Goal", "Notes"]
ALONE = ["Work", "CPU s", "Wall s", "Peak MB", "Goal", "Notes"]


def as_markdown(rows: list[Row]) -> str:
    measured = [row for row in rows if not row.skipped]
    blocks = []
    if compared := [_beside(row) for row in measured if row.peers]:
        blocks += [
            _table(BESIDE, compared),
            "A ratio is the peer's figure over ours: above 1, discrimine wins.",
        ]
    if alone := [_alone(row) for row in measured if not row.peers]:
        blocks.append(_table(ALONE, alone))
    if skipped := [f"- Skipped: {row.title} ({row.skipped})." for row in rows if row.skipped]:
        blocks.append("\n".join(skipped))
    if measured:
        blocks.append(f"Measured on {'; '.join(sorted({row.machine for row in measured}))}.")
    return "\n\n".join(blocks or ["No results yet."]) + "\n"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def _fate(side: Result) -> str:
    if "stopped" in side:
        return f"stopped at {_figure(side['stopped'])} s"
    if "wall" in side:
        return f"{_figure(side['cpu'])} s"
    return f"FAILED: {side['failed']}" if "failed" in side else f"skipped: {side['skipped']}"


def _alone(row: Row) -> list[str]:
    ours = row.ours
    if "wall" not in ours:
        return [row.title, "", "", "", row.goal, _fate(ours)]
    return [row.title, *map(_figure, (ours["cpu"], ours["wall"], ours["peak"] / 1e6)), row.goal, ours["note"]]


def _beside(row: Row) -> list[str]:
    ours = row.ours
    finished = [peer for peer in row.peers if "wall" in peer]
    best = min(finished, key=lambda peer: peer["cpu"], default=row.peers[0])
    ratios = ["", "", ""]
    if "wall" in ours and finished:
        ratios = [f"{_figure(best[key] / ours[key])}×" for key in ("cpu", "wall", "peak")]
    elif "wall" in ours and all("stopped" in peer for peer in row.peers):
        ratios[1] = f"over {_figure(best['stopped'] / ours['wall'])}×"
    times = " / ".join(_figure(side["cpu"]) if "cpu" in side else _fate(side) for side in (ours, best))

    notes = [f"DIFFERENT ANSWER from {peer['name']}" for peer in finished if peer.get("agrees") is False]
    if not notes and best.get("agrees"):
        notes.append("same answer")
    if ours.get("note") and best.get("note") not in (None, "", ours["note"]):
        notes.append(f"{ours['note']} / {best['note']}")
    elif note := ours.get("note") or best.get("note"):
        notes.append(note)
    notes += [f"{peer['name']} {_fate(peer)}" for peer in row.peers if peer is not best]
    return [row.title, best["name"], times, *ratios, row.goal, "; ".join(notes)]
