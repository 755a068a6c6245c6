# Kuribayashi et al. (2021), with tiny models. docs/replications.md has more.
study: kuribayashi2021
note: >-
  Tiny models on stand-in text, with UCL in place of Dundee, and one self-paced text in place of
  BCCWJ-EyeTrack.

corpora:
  ucl: {measures: gaze}
  bccwj_spr2: {}

families:
  grid:
    languages: [en, ja]
    train:
      text: public
      vocabulary: 4096
      unit: sentence
      fraction: [1, 0.3, 0.1]  # a hundredth of this text is too little to train on
      updates: [30, 100, 300, 1000]
      block: 64
      batch: 1024
      learning_rate: 0.008
    models:
      trans-sm: {kind: transformer, layers: 1, width: 32}
      trans-lg: {kind: transformer, layers: 2, width: 64, heads: 2}
      lstm: {kind: lstm, layers: 1, width: 64, hidden: 128}
      ngram: {kind: ngram, order: [3, 4, 5], fraction: 1}

scoring:
  context: sentence
  boundary_correction: false

protocols:
  kuribayashi2021: {}

analyses:
  perplexity: {turn: 400}
  uniformity: {}
  trend: null

claims:
  - claim: In English, lower perplexity goes with a better fit.
    paper_value: "ρ = −0.87"
    table: turn_slopes
    where: language == 'en' and part == 'all'
    direction: negative
    margin: 4%  # the paper's ΔLL changes by about 8% for each bit
    models: {perplexity: [10, 1e6]}
    differences: &english >-
      UCL's isolated sentences; 39 tiny models of one seed, on under 1% of the paper's text.
  - claim: In Japanese, so it does above a perplexity of 400.
    paper_value: "ρ = −0.68"
    table: turn_slopes
    where: language == 'ja' and part == 'worse than the turn'
    direction: negative
    models: {perplexity: [400, 1e6]}
    differences: &japanese >-
      Self-paced times of one text, not gaze durations; 39 tiny models, whose smaller vocabulary
      changes what a perplexity of 400 means.
  - claim: In Japanese below 400, lower perplexity goes with a worse fit.
    paper_value: "ρ = 0.53"
    table: turn_slopes
    where: language == 'ja' and part == 'better than the turn'
    direction: positive
    models: {parameters: [15e6, 400e6]}
    differences: *japanese
  - claim: More training data improves the fit in English.
    paper_value: "positive"
    table: factor_effects
    where: language == 'en' and factor == 'data_fraction'
    direction: positive
    models: {perplexity: [10, 1e6]}
    differences: *english
  - claim: More updates improve the fit in English.
    paper_value: "positive"
    table: factor_effects
    where: language == 'en' and factor == 'updates'
    direction: positive
    models: {perplexity: [10, 1e6]}
    differences: *english
  - claim: More updates do not improve the fit in Japanese.
    paper_value: "not positive"
    table: factor_effects
    where: language == 'ja' and factor == 'updates'
    direction: not positive
    margin: 10%
    models: {perplexity: [10, 1e6]}
    differences: *japanese
  - claim: Japanese readers speed up towards the end of a sentence.
    paper_value: "negative"
    table: position_slopes
    where: language == 'ja'
    direction: negative
    differences: *japanese
