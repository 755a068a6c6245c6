# The same scores under every regression. docs/replications.md has more.
study: multiverse
note: >-
  Four sizes of GPT-2 on Natural Stories, under five papers' regressions, with and without the
  boundary correction, a frequency control and spillover.

corpora:
  natural_stories: {}

families:
  gpt2-published: {}

scoring:
  boundary_correction: [true, false]

# Each paper's regression, given a frequency control and spillover if it had none, and then without.
protocols:
  wilcox2023-both: &wilcox2023
    base: wilcox2023
  wilcox2023-frequency: {<<: *wilcox2023, without: spillover}
  wilcox2023-spillover: {<<: *wilcox2023, without: frequency}
  wilcox2023-neither: {<<: *wilcox2023, without: [frequency, spillover]}
  oh2023-both: &oh2023
    base: oh2023
    lags: 1
    formula: >-
      length + word_position + frequency + predictors + (length + word_position + predictors | reader)
      + (1 | word_type) + (1 | reader:sentence)
  oh2023-frequency: {<<: *oh2023, without: spillover}
  oh2023-spillover: {<<: *oh2023, without: frequency}
  oh2023-neither: {<<: *oh2023, without: [frequency, spillover]}
  kuribayashi2021-both: &kuribayashi2021
    base: kuribayashi2021
    exclude:
      extreme_time: time <= 100 or time >= 3000
      punctuation_or_digit: has_punctuation or has_digit
      after_punctuation_or_digit: has_punctuation_lag1 or has_digit_lag1
  kuribayashi2021-frequency: {<<: *kuribayashi2021, without: spillover}
  kuribayashi2021-spillover: {<<: *kuribayashi2021, without: frequency}
  kuribayashi2021-neither: {<<: *kuribayashi2021, without: [frequency, spillover]}
  devarda2023-both: &devarda2023
    base: devarda2023
    exclude: {extreme_time: time <= 100 or time >= 3000}
  devarda2023-frequency: {<<: *devarda2023, without: spillover}
  devarda2023-spillover: {<<: *devarda2023, without: frequency}
  devarda2023-neither: {<<: *devarda2023, without: [frequency, spillover]}
  shain2024-both: &shain2024
    base: shain2024
    forms: surp_1
    frequency: wordfreq
  shain2024-frequency: {<<: *shain2024, without: spillover}
  shain2024-spillover: {<<: *shain2024, without: frequency}
  shain2024-neither: {<<: *shain2024, without: [frequency, spillover]}

analyses:
  specifications: {}
  forms: null
  ceiling: null

claims:
  - claim: Larger GPT-2 models fit worse under every specification.
    table: specifications
    every: true
    direction: negative
    models: {parameters: [100e6, 200e9]}
    differences: This is our own question, and no paper's claim.
