# A `hint` replaces the validator's own message where that would not help.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  seed: {type: integer, minimum: 0, maximum: 4294967295}
  folds: {type: integer, minimum: 2}
  protocols:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [published, strict]}
  only_datasets: {$ref: "#/$defs/selection"}
  only_methods: {$ref: "#/$defs/selection"}
  mirror: {type: [string, "null"]}
  datasets:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  spaces:
    type: object
    additionalProperties: false
    properties:
      events: {$ref: "#/$defs/space"}
      trees: {$ref: "#/$defs/space"}
      graphs: {$ref: "#/$defs/space"}
      items: {$ref: "#/$defs/space"}
      table: {$ref: "#/$defs/space"}
  methods:
    type: object
    additionalProperties: false
    properties:
      mmrfs: {$ref: "#/$defs/covering"}
      ddpmine: {$ref: "#/$defs/covering"}
      softmine: {$ref: "#/$defs/covering"}
      ndpmine: {$ref: "#/$defs/ndpmine"}
      ndpmine_default: {$ref: "#/$defs/ndpmine"}
      ngram_logistic: {$ref: "#/$defs/ngrams"}
      ngram_boosting: {$ref: "#/$defs/ngrams"}
      productions: {type: [object, "null"], additionalProperties: false, properties: {}}
      wl_kernel:
        type: [object, "null"]
        additionalProperties: false
        properties:
          max_iterations: {$ref: "#/$defs/counts"}
      gaknn:
        type: [object, "null"]
        additionalProperties: false
        properties:
          strategy: {$ref: "#/$defs/words"}
          fitness: {$ref: "#/$defs/words"}
          population: {$ref: "#/$defs/counts"}
          generations: {$ref: "#/$defs/counts"}
          n_neighbors: {$ref: "#/$defs/counts"}
          max_features: {$ref: "#/$defs/counts"}
          crossover: {$ref: "#/$defs/amounts"}
          mutation: {$ref: "#/$defs/amounts"}
  parser:
    type: object
    additionalProperties: false
    properties:
      max_tokens: {type: integer, minimum: 1, maximum: 300}
      overparsing: {$ref: "#/$defs/count"}
      function_words: {type: boolean}
      shard_size: {$ref: "#/$defs/count"}
  gaknn:
    type: object
    additionalProperties: false
    properties:
      splits: {type: integer, minimum: 2}
      extra_splits: {type: integer, minimum: 2}
      train_rows: {type: integer, minimum: 50, maximum: 4062}
      harder: {type: array, uniqueItems: true, items: {enum: [chess, splice, breast_cancer, digits]}}
      itemset_size: {$ref: "#/$defs/count"}
      search:
        type: object
        additionalProperties: false
        properties:
          population: {type: integer, minimum: 2}
          generations: {$ref: "#/$defs/count"}
          crossover: {type: number, minimum: 0, maximum: 1}
          mutation: {type: number, minimum: 0, maximum: 1}
  svm:
    type: object
    additionalProperties: false
    properties:
      costs: {type: array, minItems: 1, items: {$ref: "#/$defs/amount"}}
  experiments:
    type: object
    additionalProperties: false
    properties:
      timing:
        type: [object, "null"]
        additionalProperties: false
        properties:
          datasets: {$ref: "#/$defs/names"}
          nu: {$ref: "#/$defs/share"}
          repeats: {$ref: "#/$defs/count"}
          time_limit: {$ref: "#/$defs/amount"}
          max_memory_mb: {$ref: "#/$defs/amount"}
          events: {$ref: "#/$defs/thresholds"}
          trees: {$ref: "#/$defs/thresholds"}
      memory:
        type: [object, "null"]
        additionalProperties: false
        properties:
          datasets: {$ref: "#/$defs/names"}
          nu: {$ref: "#/$defs/share"}
          time_limit: {$ref: "#/$defs/amount"}
          max_memory_mb: {$ref: "#/$defs/amount"}
          events: {$ref: "#/$defs/size_limit"}
          trees: {$ref: "#/$defs/size_limit"}
      hardness:
        type: [object, "null"]
        additionalProperties: false
        properties:
          datasets: {$ref: "#/$defs/names"}
          nu: {$ref: "#/$defs/share"}
  report:
    type: object
    additionalProperties: false
    properties:
      resamples: {type: integer, minimum: 100}
      top_patterns: {$ref: "#/$defs/count"}

$defs:
  name:
    type: string
    pattern: "^\\w[\\w.-]*$"
    hint: a name holds letters, digits, "_", "-" and ".". Quote one that is a number.
  names: {type: array, items: {type: string}}
  selection: {type: [array, string, "null"], minItems: 1, items: {type: string}}
  count: {type: integer, minimum: 1}
  amount: {type: number, exclusiveMinimum: 0}
  share: {type: number, exclusiveMinimum: 0, maximum: 1}
  support:
    hint: give a fraction up to 1 or a whole number, above 0.
    anyOf: [{$ref: "#/$defs/share"}, {$ref: "#/$defs/count"}]

  # A parameter of a method is one value, or a list of values to sweep.
  sweep: {minItems: 1, uniqueItems: true}
  counts: {$ref: "#/$defs/sweep", type: [integer, array], minimum: 1, items: {$ref: "#/$defs/count"}}
  amounts: {$ref: "#/$defs/sweep", type: [number, array], exclusiveMinimum: 0, items: {$ref: "#/$defs/amount"}}
  flags: {$ref: "#/$defs/sweep", type: [boolean, array], items: {type: boolean}}
  words: {$ref: "#/$defs/sweep", type: [string, array], items: {type: string}}
  languages:
    $ref: "#/$defs/sweep"
    if: {type: array}
    then: {items: &language {enum: [auto, iterative, ngram, subsequence, subtree, itemset, subgraph]}}
    else: *language
  supports:
    $ref: "#/$defs/sweep"
    if: {type: array}
    then: {items: {$ref: "#/$defs/support"}}
    else: {$ref: "#/$defs/support"}
  sizes:
    $ref: "#/$defs/sweep"
    if: {type: array}
    then: {items: &size {if: {const: auto}, else: {type: [integer, "null"], minimum: 1}}}
    else: *size

  space:
    type: object
    additionalProperties: false
    properties: &space
      patterns: {$ref: "#/$defs/languages"}
      min_support: {$ref: "#/$defs/supports"}
      max_size: {$ref: "#/$defs/sizes"}
      coverage: {$ref: "#/$defs/counts"}
  covering:
    type: [object, "null"]
    additionalProperties: false
    properties: *space
  ndpmine:
    type: [object, "null"]
    additionalProperties: false
    properties:
      patterns: {$ref: "#/$defs/languages"}
      min_support: {$ref: "#/$defs/supports"}
      max_size: {$ref: "#/$defs/sizes"}
      max_patterns: {$ref: "#/$defs/counts"}
      nu:
        $ref: "#/$defs/sweep"
        if: {type: array}
        then: {items: &nu {if: {const: auto}, else: {$ref: "#/$defs/share"}}}
        else: *nu
      scale:
        $ref: "#/$defs/sweep"
        if: {type: array}
        then: {items: &scale {enum: [auto, linear, sqrt, binary]}}
        else: *scale
      normalize:
        $ref: "#/$defs/sweep"
        if: {type: array}
        then: {items: &normalize {if: {const: auto}, else: {type: boolean}}}
        else: *normalize
      class_weight:
        $ref: "#/$defs/sweep"
        if: {type: array}
        then: {items: &class_weight {if: {const: balanced}, else: {type: "null", hint: give balanced or null.}}}
        else: *class_weight
      refit:
        $ref: "#/$defs/sweep"
        if: {type: array}
        then: {items: &refit {if: {const: auto}, else: {type: "null", hint: give auto or null.}}}
        else: *refit
      fit_intercept: {$ref: "#/$defs/flags"}
      shrink: {$ref: "#/$defs/flags"}
      tol: {$ref: "#/$defs/amounts"}
      time_limit: {$ref: "#/$defs/amounts"}
      max_memory: {$ref: "#/$defs/counts"}
  ngrams:
    type: [object, "null"]
    additionalProperties: false
    properties:
      max_size: {$ref: "#/$defs/counts"}

  thresholds:
    type: object
    additionalProperties: false
    properties:
      min_support: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/share"}}
      max_size: {type: [integer, "null"], minimum: 1}
  size_limit:
    type: object
    additionalProperties: false
    properties:
      max_size: {$ref: "#/$defs/count"}

  download:
    type: object
    additionalProperties: false
    required: [url, files]
    properties:
      url: {type: string, pattern: "^https?://.*/$", hint: give the http or https address of a folder with its final "/".}
      files:
        type: object
        minProperties: 1
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {type: string, pattern: "^[0-9a-f]{64}$", hint: give the file's sha256 in lower case.}
  dataset:
    type: [object, "null"]
    additionalProperties: false
    properties:
      path: {type: string, minLength: 1}
      resource: {type: string}
      simulator: {enum: [x11, cvs_omission, cvs_ordering, cvs_mix, mysql]}
      download: {$ref: "#/$defs/download"}
      kind: {enum: [events, trees, text, graphs, items, table]}
      read: {type: object}
      classes: {type: array, minItems: 2, uniqueItems: true, items: {type: [string, integer]}}
      pairs: {type: boolean}
      near_duplicates: {$ref: "#/$defs/share"}
      max_samples: {type: integer, minimum: 4}
      test:
        type: object
        additionalProperties: false
        minProperties: 1
        maxProperties: 1
        properties:
          path: {type: string, minLength: 1}
          download: {$ref: "#/$defs/download"}
      space: {$ref: "#/$defs/space"}
      collection: {$ref: "#/$defs/name"}
    allOf:
      - hint: a dataset needs a `path`, `resource`, `simulator` or `download`.
        not: {type: object, propertyNames: {not: {enum: [path, resource, simulator, download]}}}
      - hint: with `pairs`, list the `classes` to pair.
        not: {type: object, required: [pairs], properties: {pairs: {const: true}}, not: {required: [classes]}}
      - hint: a dataset of text takes no `test`. Parse both parts first, and give them as trees.
        not: {type: object, required: [kind, test], properties: {kind: {const: text}}}
