GAKNN = config["gaknn"]
GAKNN_FILES = {name: [str(RESOURCES / f"tables/{name}.csv.gz")] for name in ("mushroom", "chess", "splice")}
GAKNN_MUSHROOM = {"seed": config["seed"], "splits": GAKNN["splits"], "train_rows": GAKNN["train_rows"]}
GAKNN_SHORTER = GAKNN_MUSHROOM | {"splits": GAKNN["extra_splits"]}


rule gaknn_compare:
    input:
        files=lambda wildcards: GAKNN_FILES.get(wildcards.table, []),
    output:
        scores="results/gaknn/{table}/scores.parquet",
    log:
        "results/logs/gaknn_compare/{table}.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage(
            "gaknn.comparison:compare",
            lambda wildcards: (GAKNN_MUSHROOM if wildcards.table == "mushroom" else GAKNN_SHORTER)
            | {"name": wildcards.table, "search": GAKNN["search"]},
        ),
    shell:
        STAGE


rule gaknn_convergence:
    input:
        files=GAKNN_FILES["mushroom"],
    output:
        history="results/gaknn/convergence.parquet",
    log:
        "results/logs/gaknn_convergence.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("gaknn.comparison:converge", GAKNN_MUSHROOM | {"search": GAKNN["search"]}),
    shell:
        STAGE


rule gaknn_itemsets:
    input:
        files=GAKNN_FILES["mushroom"],
    output:
        scores="results/gaknn/itemsets.parquet",
    log:
        "results/logs/gaknn_itemsets.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("gaknn.itemsets:run_ndpmine", GAKNN_MUSHROOM | {"max_size": GAKNN["itemset_size"]}),
    shell:
        STAGE


rule gaknn_ideas:
    input:
        files=GAKNN_FILES["mushroom"],
    output:
        scores="results/gaknn/ideas.parquet",
    log:
        "results/logs/gaknn_ideas.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("gaknn.ideas:try_ideas", GAKNN_SHORTER),
    shell:
        STAGE


rule gaknn_section:
    input:
        scores=expand(rules.gaknn_compare.output.scores, table=["mushroom", *GAKNN["harder"]])
        + [rules.gaknn_itemsets.output.scores],
        history=rules.gaknn_convergence.output.history,
        ideas=rules.gaknn_ideas.output.scores,
    output:
        section="results/sections/gaknn.json",
    log:
        "results/logs/gaknn_section.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage(
            "gaknn.section:write_section",
            {"seed": config["seed"], "resamples": config["report"]["resamples"]},
        ),
    shell:
        STAGE


if PLAN.includes("gaknn"):
    SECTIONS.append("results/sections/gaknn.json")
    TABLES.extend(path for name in ["mushroom", *GAKNN["harder"]] for path in GAKNN_FILES.get(name, []))
