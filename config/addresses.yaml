# The State of the Union passages as a dataset of text. `make sotu` parses them into resources/sotu.jsonl.gz.
datasets:
  addresses: {path: results/addresses.jsonl, kind: text}
only_datasets: [addresses]
