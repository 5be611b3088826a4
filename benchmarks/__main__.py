"""Run comparisons by name, and print the table of every result so far."""

import importlib
import json
import platform
import traceback
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from benchmarks.harness import ROOT, Setup, SkipError
from benchmarks.harness.running import Row, run_case
from benchmarks.harness.table import as_markdown
from discrimine.files import replacing

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
FOLDER = click.Path(file_okay=False, path_type=Path, resolve_path=True)


@click.command(epilog=f"Comparisons: {', '.join(NAMES)}.")
@click.argument("names", nargs=-1, type=click.Choice(NAMES), metavar="[NAME]...")
@click.option("--data", type=FOLDER, help="A folder that holds the public sets, at any depth.")
@click.option("--only", default="", help="Run only the cases whose title has this text.")
@click.option("--quick", is_flag=True, help="Tiny inputs, to check the benchmarks themselves.")
@click.option("--table", is_flag=True, help="Run nothing, and print the results so far.")
@click.option("--results", type=FOLDER, help="Where results gather.  [default: results/benchmarks]")
@click.option("--peers", type=FOLDER, default=ROOT / ".venv-peers", help="The peers' environment.")
def main(
    names: tuple[str, ...],
    data: Path | None,
    only: str,
    quick: bool,
    table: bool,
    results: Path | None,
    peers: Path,
) -> None:
    """Measure discrimine beside its peers. Fails if a side fails or the two disagree."""
    if data and not data.is_dir():
        raise click.BadParameter(f"{data} is not a folder.", param_hint="--data")
    results = results or ROOT / "results" / ("benchmarks-quick" if quick else "benchmarks")
    setup, sound = Setup(quick, data or ROOT / "results"), True
    for name in () if table else names or NAMES:
        for row in _rows(name, setup, only, peers):
            _keep(results / f"{name}.json", row)
            sound &= row.sound
    rows = [row for path in sorted(results.glob("*.json")) for row in _load(path).values()]
    text = as_markdown(rows)
    with replacing(results / "table.md") as scratch:
        scratch.write_text(text, encoding="utf-8")
    click.echo(text)
    if not sound:
        raise click.ClickException("A side failed, or two sides gave different answers: see the table.")


def _rows(name: str, setup: Setup, only: str, peers: Path) -> Iterator[Row]:
    for case in importlib.import_module(f"benchmarks.{name}").cases(setup):
        if only.lower() in case.title.lower():
            click.echo(case.title, err=True)
            row = Row(case.title, case.goal, machine=_machine())
            try:
                run_case(case, row, peers, once=setup.quick)
            except SkipError as reason:
                row.skipped = str(reason)
                click.echo(f"  skipped: {reason}", err=True)
            except Exception as error:  # one broken input must not cost the rest of a long run
                traceback.print_exc()
                row.ours, row.peers = {"failed": repr(error)[:200]}, []
            yield row


def _machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{models[0] if models else platform.machine()}, Python {platform.python_version()}"


def _load(path: Path) -> dict[str, Row]:
    stored = json.loads(path.read_text(encoding="utf-8")) if path.exists() else []
    return {row["title"]: Row(**row) for row in stored}


def _keep(path: Path, row: Row) -> None:
    """A new result replaces that of the same case, but a skip never replaces a measurement."""
    rows = _load(path)
    if not row.skipped or row.title not in rows or rows[row.title].skipped:
        rows[row.title] = row
    with replacing(path) as scratch:
        scratch.write_text(json.dumps([asdict(kept) for kept in rows.values()], indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
