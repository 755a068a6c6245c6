# Kuribayashi et al. (2021), on the paper's grid. It needs GPUs. docs/replications.md has more.
study: kuribayashi2021-full
note: Set the two paths to your copies of the licensed corpora.

corpora:
  dundee: {path: corpora/dundee, measures: gaze}
  bccwj_eyetrack: {path: corpora/bccwj_eyetrack, measures: gaze}

families:
  kuribayashi2021-en: {}
  kuribayashi2021-ja: {}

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
    differences: &english Our tokenizer and position encoding.
  - claim: In Japanese, so it does above a perplexity of 400.
    paper_value: "ρ = −0.68"
    table: turn_slopes
    where: language == 'ja' and part == 'worse than the turn'
    direction: negative
    models: {perplexity: [400, 1e6]}
    differences: &japanese >-
      Our tokenizer and position encoding. Wikipedia alone, not split into morphemes.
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
