"""Other ways to drive the workflow: by target, as a module, and past bad datasets."""

from study.driver import ROOT, SMALL, planned, set_up, snakemake


def test_one_output_or_one_rule_can_be_asked_for(tmp_path):
    folder = set_up(tmp_path / "study")
    before = {"prepare/mine", "split/mine", "compile_kernels/events", "evaluate/mine/softmine"}
    assert planned(folder, "results/runs/mine/softmine/scores.parquet") == before
    assert planned(folder, "gather_scores") == before | {"evaluate/mine/ndpmine", "gather_scores"}


def test_a_misspelt_key_stops_the_study_before_any_job(tmp_path):
    settings = {"methods": {"softmine": {"coverge": 7}}}
    printed = snakemake(set_up(tmp_path / "study"), "--cores", 1, settings=settings, fails=True)
    assert "unknown key 'coverge'. Did you mean 'coverage'?" in printed
    assert "Traceback" not in printed


def test_it_works_as_a_module_under_a_prefix(tmp_path):
    folder = set_up(tmp_path / "outer")
    (folder / "Snakefile").write_text(
        "module inner:\n"
        f"    snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n"
        "    config: config['inner']\n"
        "    prefix: 'inner'\n"
        "use rule * from inner as inner_*\n"
    )
    options = {"snakefile": folder / "Snakefile", "settings": {"inner": SMALL}}
    assert "inner_report_page" in snakemake(folder, "inner_all", "--dry-run", **options)
    snakemake(folder, "inner/results/data/mine/folds.parquet", "--cores", 1, **options)
    assert (folder / "inner/results/data/mine/folds.parquet").exists()


def test_with_keep_going_bad_datasets_stop_no_other_and_their_logs_say_why(tmp_path):
    folder = set_up(tmp_path / "study")
    (folder / "cut.jsonl").write_bytes((folder / "my runs.jsonl").read_bytes()[:-20])
    datasets = SMALL["datasets"] | {"cut": {"path": "cut.jsonl"}, "gone": {"path": "gone.jsonl"}}
    settings = SMALL | {"datasets": datasets, "only_datasets": list(datasets), "only_methods": ["softmine"]}
    printed = snakemake(folder, "--cores", 2, "--keep-going", settings=settings, fails=True)
    assert (folder / "results/runs/mine/softmine/scores.parquet").exists()
    assert not list(folder.glob("results/data/cut/*"))
    for name, cause in {"cut": "line 60", "gone": "No such file"}.items():
        last = (folder / f"results/logs/prepare/{name}.log").read_text().splitlines()[-1]
        assert f"{name}.jsonl" in last
        assert cause in last
        assert last in printed
