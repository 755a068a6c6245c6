# A first run that needs only pip and the model hub. docs/studies.md explains every key.
study: quickstart
note: >-
  This is a check that the pipeline works, and no evidence about scaling: the sample has only
  2 readers and 12 paragraphs, too few to tell two models apart. For a real result, run
  `make run STUDY=scaling` next.

corpora:
  onestop_sample:
    measures: [gaze, total]

families:
  gpt2:
    models: [distilgpt2, gpt2]

scoring:
  context: text
  boundary_correction: true

protocols:
  wilcox2023: {}
