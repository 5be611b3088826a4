TEXTS = [name for name, entry in PLAN.sources.items() if entry.get("kind") == "text"]
CHOSEN_TEXTS = sorted({task.source for task in PLAN.tasks.values()}.intersection(TEXTS))


wildcard_constraints:
    corpus=one_of(TEXTS),
    shard="[0-9a-f]+",


checkpoint split_sentences:
    input:
        raw=lambda wildcards: raw_input(wildcards.corpus),
    output:
        documents="results/parsed/{corpus}/documents.parquet",
        sentences="results/parsed/{corpus}/sentences.json",
        shards_folder=directory("results/parsed/{corpus}/sentences"),
    log:
        "results/logs/split_sentences/{corpus}.log",
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=10),
    params:
        **stage(
            "text.corpus:split_corpus",
            lambda wildcards: {
                "origin": raw_origin(wildcards.corpus),
                "max_tokens": config["parser"]["max_tokens"],
                "shard_size": config["parser"]["shard_size"],
            },
        ),
    shell:
        STAGE


rule parse_shard:
    input:
        # Its name is a digest of its content, so its age says nothing.
        sentences=ancient("results/parsed/{corpus}/sentences/{shard}.json"),
    output:
        trees="results/parsed/{corpus}/shards/{shard}.json",
    log:
        "results/logs/parse_shard/{corpus}/{shard}.log",
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=20),
    params:
        **stage("text.shards:parse_shard", {"overparsing": config["parser"]["overparsing"]}),
    shell:
        STAGE


def parsed_shards(wildcards):
    folder = Path(checkpoints.split_sentences.get(**wildcards).output.shards_folder)
    names = sorted(path.stem for path in folder.glob("*.json"))
    return expand(rules.parse_shard.output.trees, corpus=wildcards.corpus, shard=names)


rule gather_trees:
    input:
        documents=rules.split_sentences.output.documents,
        sentences=rules.split_sentences.output.sentences,
        shards=parsed_shards,
    output:
        trees=["results/parsed/{corpus}/trees.parquet", "results/parsed/{corpus}/trees.jsonl.gz"],
        counts="results/parsed/{corpus}/counts.parquet",
    log:
        "results/logs/gather_trees/{corpus}.log",
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=10),
    params:
        **stage(
            "text.corpus:gather_trees",
            lambda wildcards: {
                "function_words": config["parser"]["function_words"],
                "near_duplicates": PLAN.sources[wildcards.corpus].get("near_duplicates"),
            },
        ),
    shell:
        STAGE


rule parsing_section:
    input:
        counts=expand(rules.gather_trees.output.counts, corpus=CHOSEN_TEXTS),
    output:
        section="results/sections/parsing.json",
    log:
        "results/logs/parsing_section.log",
    threads: 1
    resources:
        **needs(mem_mb=500, minutes=2),
    params:
        **stage(
            "text.section:report_parsing",
            {"corpora": CHOSEN_TEXTS, "max_tokens": config["parser"]["max_tokens"]},
        ),
    shell:
        STAGE


rule draw_addresses:
    output:
        text="results/addresses.jsonl",
    log:
        "results/logs/draw_addresses.log",
    threads: 1
    resources:
        **needs(mem_mb=600, minutes=5),
    params:
        **stage("text.addresses:draw_addresses"),
    shell:
        STAGE


if CHOSEN_TEXTS:
    SECTIONS.append(rules.parsing_section.output.section)
