# Does the fit peak in each of 14 languages, as its own models get better? A laptop can run this.
study: multilingual
note: >-
  Goldfish's larger models also had more text, so size and data are confounded. Read the curves
  along perplexity. Japanese has only one text, so its intervals are over sentences.

corpora:
  meco: {}
  bccwj_spr2: {}

families:
  goldfish: {}

scoring:
  context: text

protocols:
  adjusted:
    measures: [gaze, self_paced]
  adjusted-fixated:
    measures: [first_fixation, gaze, total]

analyses:
  peak: {}
