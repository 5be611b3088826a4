DATA = "results/data/{dataset}/data.parquet"
SUMMARY = "results/data/{dataset}/summary.json"
FOLDS = "results/data/{dataset}/folds.parquet"


def parts_of(source):
    return ["main", "test"] if "test" in PLAN.sources[source] else ["main"]


def parsed_trees(source):
    """A dataset of text is read from the parser's output."""
    return [f"results/parsed/{source}/trees.parquet"] if PLAN.sources[source].get("kind") == "text" else []


def prepare_inputs(wildcards):
    source = PLAN.all_tasks[wildcards.dataset].source
    return parsed_trees(source) or [path for part in parts_of(source) for path in raw_input(source, part)]


def prepare_settings(wildcards):
    task = PLAN.all_tasks[wildcards.dataset]
    origins = [raw_origin(task.source, part) for part in parts_of(task.source)]
    for path in parsed_trees(task.source):
        origins = [{"path": prefix() + path, "read": {}, "text": origins[0]["path"]}]
    return {
        "origins": origins,
        "kind": task.kind,
        "classes": task.classes,
        "max_samples": PLAN.sources[task.source].get("max_samples"),
        "seed": config["seed"],
    }


rule fetch:
    output:
        files_folder=directory("results/downloads/{source}/{part}"),
    log:
        "results/logs/fetch/{source}/{part}.log",
    wildcard_constraints:
        part="main|test",
    localrule: True
    threads: 1
    resources:
        **needs(mem_mb=400, minutes=10),
    params:
        **stage(
            "fetch:fetch",
            lambda wildcards: origin_of(wildcards.source, wildcards.part)["download"],
            hints={"mirror": config["mirror"]},
        ),
    shell:
        STAGE


rule prepare:
    input:
        sources=prepare_inputs,
    output:
        data=DATA,
        summary=SUMMARY,
    log:
        "results/logs/prepare/{dataset}.log",
    group:
        "data"
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage(
            "prepare:prepare", prepare_settings, unused=lambda wildcards: other_languages(wildcards.dataset)
        ),
    shell:
        STAGE


rule split:
    input:
        data=DATA,
        summary=SUMMARY,
    output:
        folds=FOLDS,
    log:
        "results/logs/split/{dataset}.log",
    group:
        "data"
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage(
            "split:split",
            {"protocols": sorted(config["protocols"]), "n_folds": config["folds"], "seed": config["seed"]},
            unused=lambda wildcards: other_languages(wildcards.dataset),
        ),
    shell:
        STAGE
