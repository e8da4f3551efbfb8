title: spacy-argsuff
description: >-
  Train the span tagger, the conclusion generator and the sufficiency classifier.
  Override a variable with `spacy project run all . --vars.NAME VALUE`.

vars:
  # The folder with the two UKP corpora, zipped or unpacked.
  ukp: assets/ukp
  gpu_id: -1
  # What the classifier reads. docs/components.md lists the eight variants.
  input: premises+conclusion
  version: 0.1.0
  spans_steps: 800
  conclusion_steps: 300
  sufficiency_steps: 750
  open_spans_steps: 400
  open_conclusion_steps: 120
  open_sufficiency_steps: 900
  open_natural_steps: 560
  # The experiments. docs/experiments.md explains each.
  profile: cpu
  results: metrics/experiments
  systems: every
  folds: 0-4
  trials: 1
  loss: profile
  split: official
  spans: gold
  ray: "off"
  # Your own data. docs/own-data.md explains each.
  source: assets/own
  map: ""
  text_column: text
  label_column: label
  weights: default
  name: argsuff_own
  own_folds: 0-9
  own_results: metrics/own-generated

directories: [data, training, metrics, packages]

workflows:
  # `all` trains the open models first, and goes on from them with the UKP corpora added.
  all:
    - prepare
    - prepare-open
    - train-spans-open
    - train-conclusion-open
    - infill-open
    - train-sufficiency-open
    - train-natural-open
    - train-spans
    - train-conclusion
    - infill
    - train-sufficiency
    - assemble
    - evaluate
    - package
  open:
    - prepare-open
    - train-spans-open
    - train-conclusion-open
    - infill-open
    - train-sufficiency-open
    - train-natural-open
    - assemble-open
    - evaluate-open
    - package-open
  table1:
    - generation
    - report
  table4:
    - sufficiency
    - report
  own:
    - convert
    - tune
    - evaluate-own
    - package-own
  own-generated:
    - convert
    - usefulness

commands:
  - name: prepare
    help: Get and verify the UKP corpora, and convert them and corpus/ to DocBins
    script:
      - python -m spacy_argsuff prepare corpus data/all --ukp '${vars.ukp}'
    deps: [corpus]
    outputs: [data/all]

  - name: train-spans
    help: Train the span tagger
    script:
      - >-
        python -m spacy train configs/spans.cfg --output training/all/spans --gpu-id ${vars.gpu_id}
        --paths.train data/all/train --paths.dev data/all/dev --vars.steps ${vars.spans_steps}
        --paths.start training/open/spans/model-last --corpora.train.sampler.short_texts 0.4
    deps: [configs/spans.cfg, data/all, training/open/spans/model-last]
    outputs: [training/all/spans/model-last]

  - name: train-conclusion
    help: Train the conclusion generator
    script:
      - >-
        python -m spacy train configs/conclusion.cfg --output training/all/conclusion --gpu-id ${vars.gpu_id}
        --paths.train data/all/train --paths.dev data/all/dev --vars.steps ${vars.conclusion_steps}
        --paths.start training/open/conclusion/model-last --corpora.train.sampler.lowest_rating 0.95
    deps: [configs/conclusion.cfg, data/all, training/open/conclusion/model-last]
    outputs: [training/all/conclusion/model-last]

  - name: infill
    help: Add predicted spans to the classifier's data, and generated conclusions if it reads them
    script:
      - >-
        python -m spacy_argsuff infill training/all/conclusion/model-last data/all data/all-infilled
        --input ${vars.input} --spans training/all/spans/model-last --gpu-id ${vars.gpu_id}
    deps: [training/all/spans/model-last, training/all/conclusion/model-last, data/all]
    outputs: [data/all-infilled]

  - name: train-sufficiency
    help: Train the sufficiency classifier
    script:
      - >-
        python -m spacy train configs/sufficiency.cfg --output training/all/sufficiency --gpu-id ${vars.gpu_id}
        --paths.train data/all-infilled/train --paths.dev data/all-infilled/dev --vars.steps ${vars.sufficiency_steps}
        --components.argsuff_sufficiency.input ${vars.input}
        --paths.start training/open/natural/model-last --corpora.train.sampler.per_family 1
        --corpora.train.sampler.families 0.5 --corpora.train.sampler.rated_singles 0.5
        --corpora.train.sampler.padding 0.4 --corpora.train.sampler.mismarks 0.2
    deps: [configs/sufficiency.cfg, data/all-infilled, training/open/natural/model-last]
    outputs: [training/all/sufficiency/model-last]

  - name: assemble
    help: Put the three components in one pipeline, and calibrate it
    script:
      - >-
        python -m spacy assemble configs/pipeline.cfg training/all/pipeline
        --paths.spans training/all/spans/model-last --paths.conclusion training/all/conclusion/model-last
        --paths.sufficiency training/all/sufficiency/model-last
      - python -m spacy_argsuff calibrate training/all/pipeline data/all/dev --gpu-id ${vars.gpu_id}
    deps:
      - data/all
      - configs/pipeline.cfg
      - training/all/spans/model-last
      - training/all/conclusion/model-last
      - training/all/sufficiency/model-last
    outputs: [training/all/pipeline]

  - name: evaluate
    help: Measure the pipeline on the test data
    script:
      - >-
        python -m spacy_argsuff evaluate data/all/test --model training/all/pipeline
        --out metrics/all.json --gpu-id ${vars.gpu_id}
    deps: [training/all/pipeline, data/all]
    outputs: [metrics/all.json]

  - name: package
    help: Build the pipeline as an installable wheel
    script:
      - >-
        python -m spacy package training/all/pipeline packages --name argsuff
        --version ${vars.version} --build wheel --force
    deps: [training/all/pipeline]
    outputs: ["packages/en_argsuff-${vars.version}/dist"]

  - name: ship
    help: Make the weights of `all` the package's defaults
    script:
      - python -m spacy_argsuff ship training/all/pipeline spacy_argsuff/weights
    deps: [training/all/pipeline]

  # The same steps from corpus/ alone. A workflow cannot set variables, so they are spelled out.
  - name: prepare-open
    help: Convert corpus/ to DocBins
    script:
      - python -m spacy_argsuff prepare corpus data/open
    deps: [corpus]
    outputs: [data/open]

  - name: train-spans-open
    help: Train the span tagger
    script:
      - >-
        python -m spacy train configs/spans.cfg --output training/open/spans --gpu-id ${vars.gpu_id}
        --paths.train data/open/train/contrast.spacy --paths.dev data/open/dev --vars.steps ${vars.open_spans_steps}
        --components.argsuff_spans.model.encoder.dropout 0.0
    deps: [configs/spans.cfg, data/open]
    outputs: [training/open/spans/model-last]

  - name: train-conclusion-open
    help: Train the conclusion generator
    script:
      - >-
        python -m spacy train configs/conclusion.cfg --output training/open/conclusion --gpu-id ${vars.gpu_id}
        --paths.train data/open/train/contrast.spacy --paths.dev data/open/dev --vars.steps ${vars.open_conclusion_steps}
    deps: [configs/conclusion.cfg, data/open]
    outputs: [training/open/conclusion/model-last]

  - name: infill-open
    help: Add predicted spans to the classifier's data, and generated conclusions if it reads them
    script:
      - >-
        python -m spacy_argsuff infill training/open/conclusion/model-last data/open data/open-infilled
        --input ${vars.input} --spans training/open/spans/model-last --gpu-id ${vars.gpu_id}
    deps: [training/open/spans/model-last, training/open/conclusion/model-last, data/open]
    outputs: [data/open-infilled]

  - name: train-sufficiency-open
    help: Train the sufficiency classifier
    script:
      - >-
        python -m spacy train configs/sufficiency.cfg --output training/open/sufficiency --gpu-id ${vars.gpu_id}
        --paths.train data/open-infilled/train/contrast.spacy --paths.dev data/open-infilled/dev --vars.steps ${vars.open_sufficiency_steps}
        --components.argsuff_sufficiency.input ${vars.input} --components.argsuff_sufficiency.model.encoder.dropout 0.0
    deps: [configs/sufficiency.cfg, data/open-infilled]
    outputs: [training/open/sufficiency/model-last]

  - name: train-natural-open
    help: Go on training the classifier, with corpus/natural
    script:
      - >-
        python -m spacy train configs/sufficiency.cfg --output training/open/natural --gpu-id ${vars.gpu_id}
        --paths.train data/open-infilled/train --paths.dev data/open-infilled/dev --vars.steps ${vars.open_natural_steps}
        --components.argsuff_sufficiency.input ${vars.input}
        --paths.start training/open/sufficiency/model-last --corpora.train.sampler.per_family 2
        --corpora.train.sampler.families 0.6 --corpora.train.sampler.padding 0.4
    deps: [configs/sufficiency.cfg, data/open-infilled, training/open/sufficiency/model-last]
    outputs: [training/open/natural/model-last]

  - name: assemble-open
    help: Put the three components in one pipeline, and calibrate it
    script:
      - >-
        python -m spacy assemble configs/pipeline.cfg training/open/pipeline
        --paths.spans training/open/spans/model-last --paths.conclusion training/open/conclusion/model-last
        --paths.sufficiency training/open/natural/model-last
      - python -m spacy_argsuff calibrate training/open/pipeline data/open/dev --gpu-id ${vars.gpu_id}
    deps:
      - data/open
      - configs/pipeline.cfg
      - training/open/spans/model-last
      - training/open/conclusion/model-last
      - training/open/natural/model-last
    outputs: [training/open/pipeline]

  - name: evaluate-open
    help: Measure the pipeline on the test data
    script:
      - >-
        python -m spacy_argsuff evaluate data/open/test --model training/open/pipeline
        --out metrics/open.json --no-bertscore --gpu-id ${vars.gpu_id}
    deps: [training/open/pipeline, data/open]
    outputs: [metrics/open.json]

  - name: package-open
    help: Build the pipeline as an installable wheel
    script:
      - >-
        python -m spacy package training/open/pipeline packages --name argsuff_open
        --version ${vars.version} --build wheel --force
    deps: [training/open/pipeline]
    outputs: ["packages/en_argsuff_open-${vars.version}/dist"]

  - name: ship-open
    help: Make the weights of `open` the package's open ones
    script:
      - python -m spacy_argsuff ship training/open/pipeline spacy_argsuff/weights/open
    deps: [training/open/pipeline]

  # The experiments keep track of their own finished runs.
  - name: generation
    help: Cross-validate BART-unsupervised and BART-supervised
    script:
      - >-
        python -m spacy_argsuff experiment generation '${vars.results}' --ukp '${vars.ukp}'
        --profile configs/profiles/${vars.profile}.cfg --folds '${vars.folds}' --trials ${vars.trials}
        --ray ${vars.ray} --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: sufficiency
    help: Cross-validate the input variants and the baselines
    script:
      - >-
        python -m spacy_argsuff experiment sufficiency '${vars.results}' --ukp '${vars.ukp}'
        --profile configs/profiles/${vars.profile}.cfg --folds '${vars.folds}' --trials ${vars.trials}
        --systems '${vars.systems}' --loss ${vars.loss} --split ${vars.split} --spans ${vars.spans}
        --ray ${vars.ray} --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: report
    help: Write the tables and the plot from the stored predictions
    script:
      - python -m spacy_argsuff experiment report '${vars.results}' --ukp '${vars.ukp}'
    no_skip: true

  - name: convert
    help: Convert your brat folder, csv or jsonl file
    script:
      - >-
        python -m spacy_argsuff convert '${vars.source}' data/own '--map=${vars.map}'
        --text-column '${vars.text_column}' --label-column '${vars.label_column}'
    deps: ["${vars.source}"]
    outputs: [data/own]

  - name: tune
    help: Fine-tune the shipped weights on your data
    script:
      - python -m spacy_argsuff tune data/own training/own --weights ${vars.weights} --gpu-id ${vars.gpu_id}
    deps: [data/own, configs]
    outputs: [training/own]

  - name: evaluate-own
    help: Measure the shipped weights, and then yours, on your test data
    script:
      - >-
        python -m spacy_argsuff evaluate data/own/test --weights ${vars.weights}
        --out metrics/own-before.json --no-bertscore --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argsuff evaluate data/own/test --model training/own
        --out metrics/own.json --no-bertscore --gpu-id ${vars.gpu_id}
    deps: [training/own, data/own]
    outputs: [metrics/own.json]

  - name: package-own
    help: Build your pipeline as an installable wheel
    script:
      - >-
        python -m spacy package training/own packages --name ${vars.name}
        --version ${vars.version} --build wheel --force
    deps: [training/own]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: usefulness
    help: Say whether generated conclusions help on your data
    script:
      - >-
        python -m spacy_argsuff experiment usefulness '${vars.own_results}' --data data/own --weights ${vars.weights}
        --profile configs/profiles/${vars.profile}.cfg --folds '${vars.own_folds}' --trials ${vars.trials}
        --ray ${vars.ray} --gpu-id ${vars.gpu_id}
    no_skip: true
