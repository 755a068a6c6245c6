# Oh & Schuler (2023), with their 17 models. It needs GPUs. docs/replications.md has more.
study: oh2023-full
note: Set the path to your copy of Dundee. OPT-66B takes 264 GB in float32.

corpora:
  natural_stories: {}
  dundee: {path: corpora/dundee, measures: go_past}

families:
  gpt2-all: {}
  gpt-neo: {}
  opt: {}

scoring:
  context: text
  boundary_correction: false
  window_scheme: oh2023

protocols:
  oh2023: {}
  oh2023-residuals:  # an intercept for each word type would hide the errors
    base: oh2023
    formula: >-
      length + word_position + predictors + (length + word_position + predictors | reader)
      + (1 | reader:sentence)

analyses:
  perplexity: {}
  errors: {}

claims:
  - claim: On Natural Stories, GPT-2 models of lower perplexity fit worse.
    paper_value: "about 29% a bit; p = 0.07"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'gpt2-all'
    direction: positive
    margin: 15%
    models: {parameters: [100e6, 70e9]}
    differences: &half The paper's half of the rows cannot be identified.
  - claim: On Natural Stories, OPT models of lower perplexity fit worse.
    paper_value: "about 40% a bit"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'opt'
    direction: positive
    margin: 20%
    models: {parameters: [100e6, 70e9]}
    differences: *half
  - claim: On Natural Stories, GPT-Neo models of lower perplexity fit worse.
    paper_value: "about 39% a bit"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'gpt-neo'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: *half
  - claim: On Dundee, GPT-Neo models of lower perplexity fit worse.
    paper_value: "about 58% a bit"
    table: perplexity_slopes
    where: corpus == 'dundee' and protocol == 'oh2023' and family == 'gpt-neo'
    direction: positive
    margin: 29%
    models: {parameters: [100e6, 70e9]}
    differences: *half
  - claim: >-
      The words that larger GPT-2 models get most wrong in five stories are underpredicted more
      badly in the other five.
    paper_value: "yes, in the same stories"
    table: tested_subsets
    where: >-
      corpus == 'natural_stories' and protocol == 'oh2023-residuals' and family == 'gpt2-all' and
      rank == 1
    value: underpredicted
    direction: negative
    models: {parameters: [100e6, 70e9]}
    differences: >-
      Proper nouns stand for named entities, and the other subsets come from dependency parses.
  - claim: Larger GPT-2 models err more on the rarest words (Oh, Yue & Schuler 2024).
    paper_value: "yes"
    table: quintile_slopes
    where: >-
      corpus == 'natural_stories' and protocol == 'oh2023-residuals' and family == 'gpt2-all' and
      quintile == 1
    direction: negative
    models: {parameters: [100e6, 70e9]}
    differences: wordfreq's frequencies, and a baseline without them.
