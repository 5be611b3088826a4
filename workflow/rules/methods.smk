RUN = "results/runs/{dataset}/{variant}"


def kernels_for(dataset):
    """Jobs wait for the kernels to be compiled, but do not rerun because they were."""
    return ancient(f"results/kernels/{PLAN.all_tasks[dataset].kind}.txt")


def evaluate_settings(wildcards):
    run = PLAN.run(wildcards.dataset, wildcards.variant)
    return {
        "method": run.method,
        "parameters": run.parameters,
        "protocols": PLAN.protocols(run.method),
        "costs": config["svm"]["costs"] if METHODS[run.method].svm else None,
        "seed": config["seed"],
    }


def run_files(name):
    return [f"{RUN}/{name}.parquet".format(dataset=run.task, variant=run.variant) for run in PLAN.runs()]


rule compile_kernels:
    output:
        stamp="results/kernels/{kind}.txt",
    log:
        "results/logs/compile_kernels/{kind}.log",
    threads: 1
    resources:
        **needs(mem_mb=700, minutes=5),
    params:
        **untracked("warmup:compile_kernels", lambda wildcards: {"kind": wildcards.kind}),
    shell:
        STAGE


rule evaluate:
    input:
        data=DATA,
        folds=FOLDS,
        kernels=lambda wildcards: kernels_for(wildcards.dataset),
    output:
        scores=f"{RUN}/scores.parquet",
        predictions=f"{RUN}/predictions.parquet",
        patterns=f"{RUN}/patterns.parquet",
    log:
        "results/logs/evaluate/{dataset}/{variant}.log",
    group:
        "methods"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10),
    params:
        **stage(
            "runs:run_method",
            evaluate_settings,
            uses=lambda wildcards: [METHODS[wildcards.variant.partition("/")[0]].module],
            unused=lambda wildcards: other_languages(wildcards.dataset),
        ),
    shell:
        STAGE


rule gather_scores:
    input:
        run_scores=run_files("scores"),
        run_predictions=run_files("predictions"),
        run_patterns=run_files("patterns"),
    output:
        scores="results/scores.parquet",
        predictions="results/predictions.parquet",
        patterns="results/patterns.parquet",
    log:
        "results/logs/gather_scores.log",
    group:
        "report"
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("gather:gather", {"runs": [run.columns() for run in PLAN.runs()]}),
    shell:
        STAGE
