HARDNESS = "results/experiments/hardness/{dataset}.parquet"


def hardness_settings(wildcards):
    return {
        "task": PLAN.all_tasks[wildcards.dataset].columns(),
        "protocol": min(config["protocols"]),
        "space": PLAN.first_space(wildcards.dataset),
        "nu": (config["experiments"]["hardness"] or {}).get("nu"),
    }


def subject_inputs(experiment):
    """A subject is one dataset, or several of which the job takes the one with the smallest margin."""

    def inputs(wildcards):
        names = PLAN.subjects(experiment)[wildcards.subject]
        return {
            "data": expand(DATA, dataset=names),
            "margins": expand(HARDNESS, dataset=names) if len(names) > 1 else [],
            "kernels": kernels_for(names[0]),
        }

    return inputs


def subject_stage(experiment):
    def tasks(wildcards):
        return PLAN.subjects(experiment)[wildcards.subject]

    def settings(wildcards):
        names, given = tasks(wildcards), config["experiments"][experiment]
        shared = {key: value for key, value in given.items() if key not in ("datasets", "events", "trees")}
        space = PLAN.first_space(names[0]) | given[PLAN.all_tasks[names[0]].kind]
        return {"tasks": [PLAN.all_tasks[name].columns() for name in names], "space": space, **shared}

    return stage(
        f"costs:measure_{experiment}", settings, unused=lambda wildcards: other_languages(tasks(wildcards)[0])
    )


def experiment_files(experiment):
    subjects = PLAN.subjects(experiment)
    names = [name for tasks in subjects.values() for name in tasks] if experiment == "hardness" else subjects
    return [f"results/experiments/{experiment}/{name}.parquet" for name in dict.fromkeys(names)]


rule hardness:
    input:
        data=DATA,
        folds=FOLDS,
        kernels=lambda wildcards: kernels_for(wildcards.dataset),
    output:
        points=HARDNESS,
    log:
        "results/logs/hardness/{dataset}.log",
    group:
        "experiments"
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=5),
    params:
        **stage(
            "hardness:measure_hardness",
            hardness_settings,
            unused=lambda wildcards: other_languages(wildcards.dataset),
        ),
    shell:
        STAGE


rule timing:
    input:
        unpack(subject_inputs("timing")),
    output:
        points="results/experiments/timing/{subject}.parquet",
    log:
        "results/logs/timing/{subject}.log",
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10),
    params:
        **subject_stage("timing"),
    shell:
        STAGE


rule memory:
    input:
        unpack(subject_inputs("memory")),
    output:
        points="results/experiments/memory/{subject}.parquet",
    log:
        "results/logs/memory/{subject}.log",
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10),
    params:
        **subject_stage("memory"),
    shell:
        STAGE
