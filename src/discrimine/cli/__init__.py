"""The `discrimine` command. Each subcommand imports its work when it runs, so that --help appears at once."""

from pathlib import Path
from typing import Any

import click

from discrimine.cli import options, startup
from discrimine.cli.console import Reporting

DATA = click.Path(exists=True, allow_dash=True, path_type=Path)
MODEL = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.group(
    cls=Reporting, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="discrimine")
def main() -> None:
    """Find the few patterns whose counts separate classes of traces, trees, graphs or item sets, and the few
    columns that do so in a table.

    DATA is JSON Lines, parquet, CSV, TSV, xlsx, an event log, strace output, a Chrome trace, SPMF, gSpan, TU
    or Zaki's format, a folder with one folder per class, or - for standard input.

    \b
      discrimine fit runs/ -o model.json
      discrimine evaluate runs/
      discrimine explain model.json new.strace --html why.html
    """


@main.command(cls=options.Sectioned)
@click.argument("data", type=DATA)
@click.option("-o", "--output", type=OUTPUT, metavar="MODEL", help="Save the model in this JSON file.")
@options.top("patterns")
@options.method
@options.text
@options.reading
def fit(**given: Any) -> None:
    """Learn a model and print its patterns.

    Tables go to GAKNN and everything else to NDPMine, which choose their own settings. Reading options such
    as --ignore are saved with the model, and apply again at predict and explain.

    \b
      discrimine fit runs.jsonl -o model.json
      discrimine fit runs/ --ignore '^(exit_group|SIGABRT)$' --max-patterns 5
    """
    startup.load("learning").fit(**given)


@main.command(cls=options.Sectioned)
@click.argument("data", type=DATA)
@click.option("--folds", type=click.IntRange(2), default=5, metavar="N", help="The number of folds (5).")
@click.option("--time-order", is_flag=True, help="Test each period on a model of the earlier ones.")
@click.option("--test", type=DATA, metavar="DATA", help="Test on these samples, in place of folds.")
@click.option("--predictions", type=OUTPUT, metavar="CSV", help="Save each test sample's prediction.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@options.top("patterns")
@options.method
@options.text
@options.reading
def evaluate(**given: Any) -> None:
    """Cross-validate, and show how stable the patterns are.

    Groups and identical samples stay in one fold, and every setting is tuned within the training folds.

    \b
      discrimine evaluate runs.jsonl
      discrimine evaluate log.csv --labels outcomes.csv --time-order
    """
    startup.load("learning").evaluate(**given)


@main.command(cls=options.Sectioned)
@click.argument("model", type=MODEL)
@click.argument("data", type=DATA, nargs=-1, required=True)
@click.option("-o", "--output", type=OUTPUT, metavar="CSV", help="Write here, not to standard output.")
@options.reading
def predict(**given: Any) -> None:
    """Classify samples, as CSV: id,prediction,score.

    With two classes, a positive score means the one that sorts last ("pass", beside "fail"). With more, the
    score is that of the predicted class. The samples need no labels.

    \b
      discrimine predict model.json new.jsonl
      discrimine predict model.json nightly/*.strace -o verdicts.csv
    """
    startup.load("applying").predict(**given)


@main.command(cls=options.Sectioned)
@click.argument("model", type=MODEL)
@click.argument("data", type=DATA)
@click.option("--id", "sample_id", metavar="ID", help="The sample to explain, if DATA holds several.")
@click.option("--html", "-o", type=OUTPUT, metavar="PAGE", help="Write a page with the matches highlighted.")
@options.top("contributions")
@options.reading
def explain(**given: Any) -> None:
    """Show what makes up one sample's score, and where.

    \b
      discrimine explain model.json new.jsonl --id run-17 --html run-17.html
    """
    startup.load("applying").explain(**given)


@main.command(cls=options.Sectioned)
@click.argument("data", type=DATA)
@click.option("--closed", is_flag=True, help="Leave out a pattern if a larger one has the same support.")
@click.option("--binary", is_flag=True, help="Count a sample at most once.")
@click.option("-o", "--output", type=OUTPUT, metavar="CSV", help="Write here, not to standard output.")
@options.search
@options.text
@options.reading
def mine(**given: Any) -> None:
    """List frequent patterns, as CSV: pattern,size,support.

    The samples need no labels. The least support is 0.05 unless given. Traces with loops hold millions of
    long patterns, so the size is limited to 4 unless given.

    \b
      discrimine mine runs.jsonl --min-support 0.05
      discrimine mine molecules/ --min-support 7 --max-size none --binary
    """
    startup.load("learning").mine(**given)


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.option("--quick", is_flag=True, help="Run the small study that takes about a minute.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[SNAKEMAKE OPTIONS]...")
def study(quick: bool, arguments: tuple[str, ...]) -> None:
    """Reproduce both papers, in ./results.

    Every other option goes to Snakemake. All cores are used unless --cores or a profile says otherwise.
    `--profile slurm` and `--profile local` name the profiles that come with discrimine.

    \b
      discrimine study --cores 4
      discrimine study --configfile mine.yaml --dry-run
    """
    from discrimine.cli import workflow

    workflow.run(list(arguments), quick)
