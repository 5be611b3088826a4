COLLECTIONS = PLAN.collections()
EXPERIMENTS = {name: experiment_files(name) for name in ("timing", "memory", "hardness")}
EVIDENCE = {
    name: {task.name: task.source for task in COLLECTIONS.get(name, []) if not task.simulated}
    for name in PAPER_COLLECTIONS
}


def all_sections():
    """The paper's own data, the tests of its claims, all other data, and then what other rule files add."""
    paths = {name: f"results/sections/data-{name}.json" for name in COLLECTIONS}
    papers = [paths.pop(name) for name in EVIDENCE if name in paths]
    if any(EVIDENCE.values()) or any(EXPERIMENTS.values()):
        papers.append("results/sections/ndpmine.json")
    return [*papers, *paths.values(), *SECTIONS]


def collection_settings(wildcards):
    tasks = COLLECTIONS[wildcards.collection]
    return {
        "name": wildcards.collection,
        "tasks": [task.columns() | {"space": PLAN.first_space(task.name)} for task in tasks],
        "top_patterns": config["report"]["top_patterns"],
    }


rule collection_section:
    input:
        **rules.gather_scores.output,
        summaries=lambda wildcards: expand(
            SUMMARY, dataset=[task.name for task in COLLECTIONS[wildcards.collection]]
        ),
    output:
        section="results/sections/data-{collection}.json",
    log:
        "results/logs/collection_section/{collection}.log",
    group:
        "report"
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("report.collection:write_collection", collection_settings),
    shell:
        STAGE


rule ndpmine_section:
    input:
        **EXPERIMENTS,
        scores=rules.gather_scores.output.scores,
        predictions=rules.gather_scores.output.predictions,
    output:
        section="results/sections/ndpmine.json",
    log:
        "results/logs/ndpmine_section.log",
    group:
        "report"
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage(
            "report.ndpmine:write_findings",
            {
                "evidence": EVIDENCE,
                "titles": {name: task.title for name, task in PLAN.tasks.items()},
                "resamples": config["report"]["resamples"],
                "seed": config["seed"],
            },
        ),
    shell:
        STAGE


rule export:
    input:
        sections=all_sections(),
    output:
        tables_folder=report(
            directory("results/tables"),
            patterns=["{name}.csv"],
            caption="../report/table.rst",
            category="Tables",
        ),
        figures_folder=report(
            directory("results/figures"),
            patterns=["{name}.svg"],
            caption="../report/figure.rst",
            category="Figures",
        ),
    log:
        "results/logs/export.log",
    group:
        "report"
    threads: 1
    resources:
        **needs(mem_mb=400, minutes=5),
    params:
        **stage("report.export:export"),
    shell:
        STAGE


rule report_page:
    input:
        sections=all_sections(),
        summaries=expand(SUMMARY, dataset=[task.name for tasks in COLLECTIONS.values() for task in tasks]),
        tables=TABLES,
    output:
        page=report("results/report.html", caption="../report/page.rst", category="Report"),
        provenance="results/provenance.json",
    log:
        "results/logs/report_page.log",
    group:
        "report"
    threads: 1
    resources:
        **needs(mem_mb=400, minutes=5),
    params:
        **stage("report.page:write_page", {"config": config}),
    shell:
        STAGE
