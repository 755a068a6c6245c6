# Oh & Schuler (2023), from published scores. docs/replications.md has more.
study: oh2023
note: >-
  Provo stands in for Dundee. It and Brown have only word means. The scores are other groups', with
  their own windows; OPT's were made a sentence at a time.

corpora:
  natural_stories: {}
  maze_stories: {}
  brown_means: {}
  provo_means: {measures: total}

families:
  gpt2-published: {}
  opt-published: {}
  pythia-michaelov-published: {}
  mamba-published: {}
  rwkv-published: {}

scoring:
  context: text
  boundary_correction: false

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
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'gpt2-published'
    direction: positive
    margin: 15%
    models: {parameters: [100e6, 70e9]}
    differences: Pimentel & Meister's scores; ΔLL per row for each bit of perplexity per word.
  - claim: On Natural Stories, OPT models of lower perplexity fit worse.
    paper_value: "about 40% a bit"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'opt-published'
    direction: positive
    margin: 20%
    models: {parameters: [100e6, 70e9]}
    differences: Scored a sentence at a time.
  - claim: On Natural Stories, Pythia models of lower perplexity fit worse.
    paper_value: "about 39% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: >-
      corpus == 'natural_stories' and protocol == 'oh2023' and family ==
      'pythia-michaelov-published'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: Pythia 160M to 2.8B stands in for GPT-Neo.
  - claim: On Natural Stories, Mamba models of lower perplexity fit worse.
    paper_value: "about 39% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'mamba-published'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: &beyond >-
      The paper did not test this family or this corpus. Brown has only word means.
  - claim: On Natural Stories, RWKV models of lower perplexity fit worse.
    paper_value: "about 39% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: corpus == 'natural_stories' and protocol == 'oh2023' and family == 'rwkv-published'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: *beyond
  - claim: In the Maze task, Pythia models of lower perplexity fit worse.
    paper_value: "about 39% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: >-
      corpus == 'maze_stories' and protocol == 'oh2023' and family == 'pythia-michaelov-published'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: *beyond
  - claim: On Brown, Pythia models of lower perplexity fit worse.
    paper_value: "about 39% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: >-
      corpus == 'brown_means' and protocol == 'oh2023' and family == 'pythia-michaelov-published'
    direction: positive
    margin: 19%
    models: {parameters: [100e6, 70e9]}
    differences: *beyond
  - claim: On eye movements, Pythia models of lower perplexity fit worse.
    paper_value: "about 58% a bit, for GPT-Neo"
    table: perplexity_slopes
    where: >-
      corpus == 'provo_means' and protocol == 'oh2023' and family == 'pythia-michaelov-published'
    direction: positive
    margin: 29%
    models: {parameters: [100e6, 70e9]}
    differences: >-
      Provo's mean total times stand in for Dundee's go-past times, and Pythia for GPT-Neo.
  - claim: >-
      The words that larger GPT-2 models get most wrong in five stories are underpredicted more
      badly in the other five.
    paper_value: "yes, in the same stories"
    table: tested_subsets
    where: >-
      corpus == 'natural_stories' and protocol == 'oh2023-residuals' and family == 'gpt2-published'
      and rank == 1
    value: underpredicted
    direction: negative
    models: {parameters: [100e6, 70e9]}
    differences: >-
      Proper nouns stand for named entities, and the other subsets come from dependency parses.
  - claim: Larger GPT-2 models err more on the rarest words (Oh, Yue & Schuler 2024).
    paper_value: "yes"
    table: quintile_slopes
    where: >-
      corpus == 'natural_stories' and protocol == 'oh2023-residuals' and family == 'gpt2-published'
      and quintile == 1
    direction: negative
    models: {parameters: [100e6, 70e9]}
    differences: wordfreq's frequencies, and a baseline without them.
