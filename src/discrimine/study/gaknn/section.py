"""The report's section on GA/KNN, and the verdicts on that paper's claims."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from discrimine.study.report import plots
from discrimine.study.report.bootstrap import Estimate, judge, resampled_mean
from discrimine.study.report.section import Claim, Number, Section

# A method's title, then the paper's columns, training error and test error on mushroom.
NEIGHBOURS: dict[str, tuple[Any, ...]] = {
    "knn1": ("Plain KNN, K = 1", 22, 0.0, 0.47),
    "knn3": ("Plain KNN, K = 3", 22, 0.0, 0.54),
    "one_phase": ("One-phase GA", None, None, None),
    "two_phase": ("Two-phase GA", 11.3, 0.26, 0.99),
    "picked_on_test": ("Two-phase GA, picked on the test rows", 12, 0.0, 0.39),
    "default": ("GAKNN's defaults", None, None, None),
}
OTHERS: dict[str, tuple[Any, ...]] = {
    "gaussian_all": ("Gaussian, all columns, half the rows", 22, 0.17, 0.221),
    "gaussian_selected": ("Gaussian, the two-phase GA's columns", 12, 2.76, 2.991),
    "network": ("Neural network", 22, None, 0.92),
    "forward": ("Forward selection", None, None, None),
    "ndpmine": ("NDPMine on item sets", None, None, None),
}
STRATEGIES = {"one-phase": 15, "two-phase": 3, "random": None}
IDEAS = {"per_class": "Weights per class", "taxonomies": "Taxonomy substitution"}
RULE = (
    "Reproduced if the 95% interval of the paired difference over splits lies above 0, not reproduced if it "
    "also stays below the paper's difference, and otherwise inconclusive."
)


def write_section(
    scores: list[Path], history: Path, ideas: Path, section: Path, resamples: int, seed: int
) -> None:
    results = pd.concat(map(pd.read_parquet, scores), ignore_index=True)
    mushroom = results[results["table"] == "mushroom"]
    writer = Writer(
        Section("gaknn", "GA/KNN: choosing and weighting the columns of a table"), resamples, seed
    )
    writer.section.text(
        f"Mushroom is split at random {mushroom['split'].nunique()} times, alike for all methods. "
        "Figures are means, with 95% bootstrap intervals over splits and the paper's figure in brackets. "
        "The splits share rows, so the intervals speak of these tables and not of new data."
    )
    writer.convergence(pd.read_parquet(history))
    writer.mushroom(mushroom)
    writer.claims(mushroom)
    writer.choices(mushroom)
    writer.harder(results[results["table"] != "mushroom"])
    writer.ideas(pd.read_parquet(ideas))
    writer.section.write(section)


@dataclass
class Writer:
    section: Section
    resamples: int
    seed: int

    def mean(self, values: pd.Series) -> Estimate:
        return resampled_mean(values.to_numpy(float), self.resamples, np.random.default_rng(self.seed))

    def cell(self, values: pd.Series, digits: int = 2, quoted: float | None = None) -> Number:
        mean = self.mean(values)
        return Number(mean.value, digits, interval=mean.interval, quoted=quoted)

    def claim(self, claim: str, reported: str, gains: pd.Series, paper: float, unit: str) -> None:
        gain = self.mean(gains)
        verdict = judge(gain.interval, 0, paper)
        self.section.claim(Claim("GA/KNN", claim, reported, f"{gain.show(2)} {unit}", verdict, RULE))

    def convergence(self, history: pd.DataFrame) -> None:
        last = history["generation"].max()
        solved = history["generation"].where(history["error"] == 0, last + 1)
        needed = solved.groupby([history[key] for key in ("distance", "strategy", "split")]).min()
        figure, axes = plots.panels(1, 2)
        rows: list[list[Any]] = []
        for panel, distance in zip(axes, ("overlap", "ordinal"), strict=True):
            for strategy, quoted in STRATEGIES.items():
                runs = needed[distance, strategy]
                reached = f"{(runs <= last).sum()} of {len(runs)}"
                rows.append([distance, strategy, self.cell(runs, 1, quoted), Number(runs.median()), reached])
                lines = history[(history["distance"] == distance) & (history["strategy"] == strategy)]
                panel.plot(100 * lines.groupby("generation")["error"].mean(), marker="o", label=strategy)
            panel.set(title=f"{distance.capitalize()} distance", xlabel="Generation", ylim=(0, None))
            panel.locator_params(axis="x", integer=True)
            self.claim(
                f"Two phases reach 0% training error sooner than one ({distance} distance)",
                "3 generations against 15",
                needed[distance, "one-phase"] - needed[distance, "two-phase"],
                12,
                "generations sooner",
            )
        axes[0].set_ylabel("Leave-one-out error of the best (%)")
        axes[0].legend()
        self.section.heading("Convergence")
        self.section.table(
            "gaknn_table1",
            "The paper's Table 1: generations until the leave-one-out error is 0. Generation 1 is the "
            f"random one, and a run that never gets there counts as {last + 1}. Random search draws as many "
            "weight vectors. Ordinal distance numbers each column's categories alphabetically.",
            ["Distance", "Strategy", "Mean generations", "Median", "Runs that reach 0"],
            rows,
        )
        self.section.figure(
            "gaknn_convergence", "Training error, averaged over splits.", plots.to_svg(figure)
        )

    def mushroom(self, results: pd.DataFrame) -> None:
        def rows(methods: dict[str, tuple[Any, ...]]) -> list[list[Any]]:
            return [
                [
                    title,
                    int(lines["n_train"].iloc[0]),
                    Number(lines["n_features"].mean(), quoted=width),
                    Number(100 * lines["train_error"].mean(), 2, quoted=train),
                    self.cell(100 * lines["test_error"], quoted=test),
                ]
                for method, (title, width, train, test) in methods.items()
                if len(lines := results[results["method"] == method])
            ]

        columns = ["Method", "Training rows", "Columns", "Training error (%)", "Test error (%)"]
        regal = [["REGAL (quoted, not run)", n, 22, None, Number(e, 2)] for n, e in ((500, 0.42), (4000, 0))]
        self.section.heading("Mushroom")
        self.section.table(
            "gaknn_table2",
            "The paper's Table 2, under overlap distance. Training error is leave-one-out. The paper's "
            "two-phase figures are the mean of its three sets. One row picks among the eight fittest sets "
            "by their test error, as the paper did: that is no estimate of the error on new rows.",
            columns,
            rows(NEIGHBOURS),
        )
        self.section.table(
            "gaknn_table3",
            "The paper's Table 3, with forward selection and NDPMine on the same splits. The Gaussian "
            "classifier and the network (20 hidden units) read one indicator per category.",
            columns,
            [*rows({"default": NEIGHBOURS["default"], **OTHERS}), *regal],
        )

    def claims(self, results: pd.DataFrame) -> None:
        error = 100 * results.pivot(index="split", columns="method", values="test_error")
        width = results.pivot(index="split", columns="method", values="n_features")
        fewer = width["knn1"] - width["two_phase"]
        self.claim("The GA needs fewer columns", "12 of 22", fewer, 10, "columns fewer")
        for claim, rival, theirs in (
            ("The evolved set is more accurate than plain KNN", "knn1", 0.47),
            ("It beats a Gaussian classifier on the same columns", "gaussian_selected", 2.99),
            ("It beats a neural network trained on 300 rows", "network", 0.92),
        ):
            gains = error[rival] - error["two_phase"]
            self.claim(claim, f"0.39% error against {theirs}%", gains, theirs - 0.39, "points better")
        price = self.mean(error["default"] - error["knn1"])
        self.section.text(f"The defaults' test error less that of plain KNN is {price.show(2)} points.")
        flattery = self.mean(error["two_phase"] - error["picked_on_test"])
        self.section.text(f"Picking the set on the test rows flatters it by {flattery.show(2)} points.")

    def choices(self, results: pd.DataFrame) -> None:
        shares = {}
        for method in ("default", "two_phase"):
            sets = results.loc[results["method"] == method, "columns"]
            shares[NEIGHBOURS[method][0]] = 100 * sets.explode().value_counts() / len(sets)
        table = pd.DataFrame(shares).fillna(0).sort_index().sort_values(list(shares))
        figure, (axes,) = plots.panels(height=5)
        for shift, (title, values) in zip((0.2, -0.2), table.items(), strict=True):
            axes.barh(np.arange(len(table)) + shift, values, 0.4, label=title)
        axes.set(yticks=range(len(table)), yticklabels=table.index, xlabel="Splits that choose it (%)")
        axes.legend(loc="lower right")
        self.section.figure(
            "gaknn_columns", "How often each mushroom column is chosen.", plots.to_svg(figure)
        )

    def harder(self, results: pd.DataFrame) -> None:
        if results.empty:
            return
        tables = dict(list(results.groupby("table", sort=False)))
        rows = []
        for method, (title, *_) in (NEIGHBOURS | OTHERS).items():
            row = [title]
            for lines in tables.values():
                if len(own := lines[lines["method"] == method]):
                    row += [self.cell(100 * own["test_error"], 1), Number(own["n_features"].mean(), 0)]
            if len(row) > 1:
                rows.append(row)
        sizes = ", ".join(f"{name} {lines['n_train'].iloc[0]}" for name, lines in tables.items())
        self.section.heading("Harder tables")
        self.section.table(
            "gaknn_harder",
            f"Test error over {results['split'].nunique()} splits. Training rows: {sizes}. "
            "The network gets at most 300.",
            ["Method", *((name, title) for name in tables for title in ("Error (%)", "Columns"))],
            rows,
        )

    def ideas(self, results: pd.DataFrame) -> None:
        self.section.heading("The paper's future directions")
        self.section.table(
            "gaknn_ideas",
            f"Test error (%) of GAKNN's defaults over {results['split'].nunique()} splits. In signatures "
            "each class is narrow in its own columns. In cars the class follows the region of 120 brands, "
            "and a second hierarchy is a decoy. Mushroom gets hierarchies of colours and odours, written "
            "for this study knowing the link between smell and poison.",
            ["Idea", "Data", "Without", "With", "Gain"],
            [
                [
                    IDEAS[idea],
                    table,
                    Number(100 * lines["error_without"].mean(), 2),
                    Number(100 * lines["test_error"].mean(), 2),
                    self.cell(100 * (lines["error_without"] - lines["test_error"])),
                ]
                for (idea, table), lines in results.groupby(["idea", "table"])
            ],
        )
