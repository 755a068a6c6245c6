# Wilcox, Pimentel, Meister, Cotterell & Levy (2023), with intervals over texts.
wilcox2023: &wilcox2023
  controls: [length, frequency]
  predictors: [surprisal]
  lags: 2
  folds: 10
  skips: zero

wilcox2023-entropy-added:
  <<: *wilcox2023
  predictors: [surprisal, shannon_sum]
  against: [surprisal]

wilcox2023-entropy-instead:
  <<: *wilcox2023
  predictors: [shannon_sum]
  against: [surprisal]

# The paper's own digits, from its own tables.
wilcox2023-published:
  <<: *wilcox2023
  published_table: true
  interval: rows
