# Shain et al. (2024), with their additive model. docs/replications.md has more.
study: shain2024
note: >-
  UCL stands in for Dundee and GECO. Brown and Provo have only word means, and Provo's are of total
  time. GPT-J and GPT-3 have published scores for the text of Natural Stories only.

corpora:
  natural_stories: {}
  maze_stories: {}
  brown_means: {}
  provo_means: {measures: total}
  ucl: {measures: [gaze, go_past]}

families:
  counted:
    languages: [en]
    train: {text: public}
    models:
      5-gram: {kind: ngram, order: 5}
      pcfg: {kind: pcfg, treebank: public_text/trees/gum}
  gpt2: {models: [gpt2]}
  gpt-neo-published: {models: [gpt-j-6b]}
  gpt3-published: {models: [gpt3-davinci]}
  pythia-michaelov-published: {models: [pythia-2.8b]}

scoring:
  context: text
  boundary_correction: false

protocols:
  shain2024-additive:
    base: shain2024
    pairs: [[gpt2, pcfg]]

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
      The additive model, not the deconvolution; total test ΔLL, summed over models; UCL for Dundee
      and GECO; word means for Brown and Provo.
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
    differences: &counted >-
      The n-gram and the PCFG learnt from under a million words; the additive model.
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
    differences: &large >-
      Natural Stories only, self-paced and Maze, with Hoover et al.'s scores; the additive model.
  - claim: GPT-3 fits worse than GPT-2.
    paper_value: "significant"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'gpt3-davinci' and
      second == 'gpt2'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: *large
  - claim: Pythia-2.8B, in place of GPT-J, fits worse than GPT-2.
    paper_value: "significant, for GPT-J"
    table: contrasts
    where: >-
      dataset == 'all' and kind == 'models' and within == 'surp_1' and first == 'pythia-2.8b' and
      second == 'gpt2'
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: >-
      Natural Stories, Maze, Brown and Provo, with Michaelov et al.'s scores; the additive model.
