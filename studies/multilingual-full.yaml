# As `multilingual`, with models of up to 14B parameters. In float32 those need a GPU of 80 GB.
study: multilingual-full
note: >-
  Goldfish's larger models also had more text, so size and data are confounded. A curve
  along perplexity mixes architectures and training texts.
  Japanese has only one text, so its intervals are over sentences.

corpora:
  meco: {}
  bccwj_spr2: {}

families:
  goldfish: {}
  xglm-comparable: {}
  qwen3: {}

scoring:
  context: text

protocols:
  adjusted:
    measures: [gaze, self_paced]
  adjusted-fixated:
    measures: [first_fixation, gaze, total]

analyses:
  peak: {}
