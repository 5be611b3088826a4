# The default study. README.md, beside this file, describes every key.
seed: 0
folds: 5
protocols: [published, strict]
only_datasets: null
only_methods: null
mirror: null

datasets:
  x11: {simulator: x11, collection: traces}
  cvs_omission: {simulator: cvs_omission, collection: traces}
  cvs_ordering: {simulator: cvs_ordering, collection: traces}
  cvs_mix: {simulator: cvs_mix, collection: traces}
  tot_info: {resource: siemens/tot_info.jsonl.gz, collection: traces}
  schedule: {resource: siemens/schedule.jsonl.gz, collection: traces}
  print_tokens: {resource: siemens/print_tokens.jsonl.gz, collection: traces}
  replace: {resource: siemens/replace.jsonl.gz, collection: traces}
  mysql: {simulator: mysql, collection: traces}
  sotu:
    resource: sotu.jsonl.gz
    kind: trees
    classes: [truman, eisenhower, clinton, obama]
    pairs: true
    collection: authors

# The pattern space that MMRFS, DDPMine, SoftMine and NDPMine share, by type of data.
# The paper gives min_support (θ) and coverage (δ) for events and trees. It states no size limit.
spaces:
  events: {patterns: iterative, min_support: 0.05, max_size: 3, coverage: 10}
  trees: {patterns: subtree, min_support: 0.01, max_size: 6, coverage: 20}
  graphs: {patterns: subgraph, min_support: 0.05, max_size: 8, coverage: 10}
  items: {patterns: itemset, min_support: 0.05, max_size: 3, coverage: 10}
  table: {patterns: itemset, min_support: 0.05, max_size: 3, coverage: 10}

methods:
  mmrfs: {}
  ddpmine: {}
  softmine: {}
  ndpmine: {}
  ndpmine_default: {}
  ngram_logistic: {}
  ngram_boosting: {}
  productions: {}
  wl_kernel: {}
  gaknn: {}

# For datasets of text.
parser:
  max_tokens: 80
  overparsing: 3
  function_words: false
  shard_size: 500

svm:
  costs: [0.1, 1, 10, 100, 1000]

experiments:
  timing:
    datasets: [schedule, authors]
    nu: 0.4
    repeats: 2
    time_limit: 20
    max_memory_mb: 1000
    events: {min_support: [0.8, 0.4, 0.2, 0.1, 0.05, 0.02], max_size: 4}
    trees: {min_support: [0.1, 0.05, 0.02, 0.01, 0.005, 0.0025], max_size: null}
  memory:
    datasets: [schedule, authors]
    nu: 0.4
    time_limit: 60
    max_memory_mb: 1000
    events: {max_size: 4}
    trees: {max_size: 6}
  hardness:
    datasets: [authors]
    nu: 0.3

# The GA/KNN paper's experiments.
gaknn:
  splits: 30
  extra_splits: 10
  train_rows: 508
  harder: [chess, splice, breast_cancer, digits]
  itemset_size: 2
  search: {population: 20, generations: 15, crossover: 0.9, mutation: 0.01}

report:
  resamples: 2000
  top_patterns: 6
