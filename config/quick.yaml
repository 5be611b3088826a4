# A first look, in about a minute: each step of the default study, on samples of the data and with small patterns.
# Its scores and verdicts are not the study's.
folds: 3
only_datasets: [cvs_ordering, schedule, authors, gaknn]
only_methods: [ddpmine, softmine, ndpmine, ndpmine_default, gaknn]

datasets:
  schedule: {max_samples: 300}
  sotu: {classes: [clinton, obama], max_samples: 60}

spaces:
  events: {max_size: 2}
  trees: {min_support: 0.05, max_size: 4}

methods:
  ndpmine_default: {max_size: 3}

experiments:
  timing:
    datasets: [authors]
    repeats: 2
    trees: {min_support: [0.1, 0.05, 0.02]}
  memory:
    datasets: [authors]
    trees: {max_size: 4}

gaknn:
  splits: 2
  extra_splits: 2
  train_rows: 100
  harder: []
  itemset_size: 1

report:
  resamples: 500
