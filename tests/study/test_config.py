import re

import pytest
import yaml
from study.driver import ROOT

from discrimine.study.calls import needs
from discrimine.study.digests import PACKAGE, content_digest, used_files
from discrimine.study.methods import METHODS, unused_languages
from discrimine.study.plan import Plan
from discrimine.study.runs import build
from discrimine.study.settings import ConfigError, load_settings

SCHEMA = yaml.safe_load((ROOT / "workflow/schemas/config.yaml").read_bytes())
MANUAL = (ROOT / "config/README.md").read_text()


def plan(**given):
    return Plan(load_settings(ROOT, given), ROOT)


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path):
    assert plan(**yaml.safe_load(path.read_bytes())).runs()


def test_the_examples_in_the_manual_are_valid():
    examples = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    for example in examples:
        assert plan(**yaml.safe_load(example)).runs()


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        for part in schema.values():
            yield from keys_of(part)


def test_the_manual_names_every_key():
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`|\n## .*", MANUAL))))
    assert set(keys_of(SCHEMA)) - named == set()


@pytest.mark.parametrize("name", METHODS)
def test_a_method_takes_every_parameter_that_the_schema_allows(name):
    entry = SCHEMA["properties"]["methods"]["properties"][name]
    entry = SCHEMA["$defs"][entry["$ref"].split("/")[-1]] if "$ref" in entry else entry
    assert set(entry["properties"]) <= set(build(name, "strict", {}).get_params())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"fold": 3}, "unknown key 'fold'. Did you mean 'folds'"),
        ({"folds": 1}, "at folds"),
        ({"methods": {"softmin": {}}}, "Did you mean 'softmine'"),
        ({"methods": {"softmine": {"coverage": [3, 0]}}}, "methods.softmine.coverage.1"),
        ({"methods": {"ndpmine": {"nu": 2}}}, "methods.ndpmine.nu"),
        ({"methods": {"ndpmine": {"min_support": 2.5}}}, "a fraction up to 1 or a whole number"),
        ({"datasets": {"mine": {"kind": "trees"}}}, "needs a `path`"),
        ({"datasets": {"mine": {"pth": "a.csv"}}}, "Did you mean 'path'"),
        ({"datasets": {"../up": {"path": "a.csv"}}}, "a name holds letters"),
        ({"datasets": {"mine": {"path": "a.csv", "pairs": True}}}, "list the `classes`"),
        ({"datasets": {"sotu_clinton_obama": {"path": "a.csv"}}}, "would both be called"),
        ({"only_datasets": ["shedule"]}, "Did you mean 'schedule'"),
        ({"only_datasets": "schedule", "only_methods": "productions"}, "Nothing to run"),
        ({"experiments": {"timing": {"datasets": ["shedule"]}}}, "Did you mean 'schedule'"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(ConfigError, match=message):
        plan(**given)


def test_numbers_that_arrive_as_text_are_numbers():
    typed = {
        "nu": ["0.4", "auto"],
        "tol": "1e-8",
        "shrink": "False",
        "max_size": "null",
        "min_support": "0.1",
    }
    settings = load_settings(ROOT, {"methods": {"ndpmine": typed}, "datasets": {"mine": {"path": "007"}}})
    meant = {"nu": [0.4, "auto"], "tol": 1e-8, "shrink": False, "max_size": None, "min_support": 0.1}
    assert settings["methods"]["ndpmine"] == meant
    assert settings["datasets"]["mine"]["path"] == "007"


def test_a_methods_parameter_holds_for_every_type_of_data():
    def coverages(study):
        return [
            study.run(task, "softmine").parameters["coverage"] for task in ("schedule", "sotu_clinton_obama")
        ]

    assert coverages(plan()) == [10, 20]
    assert coverages(plan(methods={"softmine": {"coverage": 7}})) == [7, 7]


def test_lists_sweep_every_combination():
    runs = plan(methods={"ddpmine": {"coverage": [1, 2], "max_size": [2, 3]}}).sweep("x11", "ddpmine")
    assert [(run.parameters["coverage"], run.parameters["max_size"]) for run in runs] == [
        (1, 2),
        (1, 3),
        (2, 2),
        (2, 3),
    ]
    assert [run.variant for run in runs[:2]] == ["ddpmine", "ddpmine/coverage=1,max_size=3"]
    assert len({run.columns()["method"] for run in runs}) == 4


def test_selecting_a_dataset_leaves_out_the_rest_of_the_study():
    study = plan(datasets={"mine": {"path": "a.csv"}}, only_datasets="mine")
    assert list(study.tasks) == ["mine"]
    assert not study.includes("gaknn")
    assert not study.subjects("timing")
    assert len(plan(only_datasets=["authors"]).tasks) == 6
    assert "replace" not in plan(datasets={"replace": None}).tasks


def test_a_users_dataset_is_not_taken_for_the_collection_of_that_name():
    study = plan(datasets={"authors": {"path": "a.jsonl", "kind": "trees"}}, only_datasets="authors")
    assert list(study.tasks) == ["authors"]
    assert list(study.collections()) == ["your_authors"]
    assert not study.subjects("hardness")


def test_a_retry_asks_for_more():
    assert [needs(600, 5)["mem_mb"](None, attempt) for attempt in (1, 2, 3)] == [600, 1200, 2400]


def test_a_job_depends_on_what_it_imports_or_loads_by_name_and_on_no_other_method():
    files = used_files(
        ["discrimine.study.runs", METHODS["ddpmine"].module], tuple(unused_languages("events"))
    )
    used = {path.relative_to(PACKAGE).as_posix() for path in files}
    assert {"search/tree.py", "languages/iterative.py", "study/svm.py", "io/native.py", "jit.py"} <= used
    assert not used & {
        "estimators/softmine.py",
        "estimators/master.py",
        "languages/subtree.py",
        "genetic/gaknn.py",
    }


def test_a_datasets_digest_covers_nested_files_and_a_file_of_labels(tmp_path):
    (tmp_path / "runs/fail").mkdir(parents=True)
    digests = set()
    for name in ("runs/fail/1.txt", "labels.csv", "runs/fail/1.txt", "labels.csv"):
        (tmp_path / name).write_text(str(len(digests)))
        digests.add(tuple(content_digest(tmp_path / "runs", {"labels": str(tmp_path / "labels.csv")})))
    assert len(digests) == 4


@pytest.mark.parametrize("path", sorted(ROOT.glob("workflow/rules/*.smk")), ids=lambda path: path.name)
def test_every_rule_has_a_log_threads_memory_and_a_run_time(path):
    for rule in re.split(r"^(?:rule|checkpoint) ", path.read_text(), flags=re.MULTILINE)[1:]:
        assert all(part in rule for part in ("log:", "threads:", "**needs(")), rule
