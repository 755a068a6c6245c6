# Shain et al. (2024), on the paper's corpora and settings. It needs GPUs. docs/replications.md has more.
study: shain2024-full
note: >-
  Set the paths to your copies of Brown and Dundee. GPT-3 can no longer be had, so it has
  published scores for Natural Stories only.

corpora:
  brown: {path: corpora/brown_spr.csv}
  natural_stories: {}
  natural_stories_maze: {}
  dundee: {path: corpora/dundee, measures: &first_pass [gaze, go_past]}
  geco: {measures: *first_pass, strict_first_pass: true}
  provo: {measures: *first_pass, strict_first_pass: true}

families:
  counted:
    languages: [en]
    train: {text: wikipedia, tokens: 300e6, vocabulary: 32000}
    models:
      5-gram: {kind: ngram, order: 5}
      pcfg: {kind: pcfg, treebank: corpora/wsj.mrg}
  gpt2: {models: [gpt2]}
  gpt-neo: {models: [gpt-j-6b]}
  gpt3-published: {models: [gpt3-davinci]}
  provo-cloze: {}

scoring:
  context: text
  boundary_correction: false

protocols:
  deconvolution:
    base: shain2024-cdr
    pairs: [[gpt2, pcfg]]
    deconvolution: paper

claims:
  - claim: Surprisal fits better than probability.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'forms' and within == 'all' and first == 'surp_1' and second ==
      'prob'
    direction: positive
    models: {parameters: [100e6, 200e9]}
    differences: &forms >-
      No scan-path measure and no blink filter; GECO's and Provo's onsets are sums of word times;
      tests are over texts and readers.
  - claim: A free curve fits better than probability.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'forms' and within == 'all' and first == 'free' and second ==
      'prob'
    direction: positive
    models: {parameters: [100e6, 200e9]}
    differences: *forms
  - claim: A free curve fits no better than plain surprisal.
    paper_value: "not significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'forms' and within == 'all' and first == 'free' and second ==
      'surp_1'
    direction: not positive
    margin: 10%
    models: {parameters: [100e6, 200e9]}
    differences: *forms
  - claim: The power 4/3 of surprisal fits worse than surprisal.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'forms' and within == 'all' and first == 'surp_4/3' and second ==
      'surp_1'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: *forms
  - claim: The square of surprisal fits worse than surprisal.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'forms' and within == 'all' and first == 'surp_2' and second ==
      'surp_1'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: *forms
  - claim: On self-paced Natural Stories, the power 4/3 fits better.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'natural_stories en self_paced' and kind == 'forms' and within == 'all' and first
      == 'surp_4/3' and second == 'surp_1'
    direction: positive
    models: {parameters: [100e6, 200e9]}
    differences: *forms
  - claim: GPT-2 fits better than the n-gram.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'gpt2' and second ==
      '5-gram'
    direction: positive
    models: {parameters: [100e6, 200e9]}
    differences: &counted The n-gram learns from Wikipedia, not Gigaword, and the PCFG is ours.
  - claim: GPT-2 fits better than the PCFG.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'gpt2' and second ==
      'pcfg'
    direction: positive
    models: {parameters: [100e6, 200e9]}
    differences: *counted
  - claim: GPT-J fits worse than GPT-2.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'gpt-j-6b' and
      second == 'gpt2'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: &large GPT-3 on Natural Stories only.
  - claim: GPT-3 fits worse than GPT-2.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'gpt3-davinci' and
      second == 'gpt2'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: *large
