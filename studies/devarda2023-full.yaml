# De Varda & Marelli (2023), with XGLM and every reader's times. docs/replications.md has more.
study: devarda2023-full
note: >-
  XGLM's 4.5B model saw more languages than the others. wordfreq has no Estonian, so that language
  is left out.

corpora:
  meco_wave1:
    languages: [en, fi, de, el, it, ko, ru, es, tr]
    measures: [first_fixation, gaze, total]

families:
  xglm: {}

scoring:
  context: text
  boundary_correction: false

protocols:
  devarda2023: {}
  adjusted-fixated: {measures: gaze}  # for the test of whether surprisal has an effect

analyses:
  languages: {}

claims:
  - claim: Surprisal predicts gaze duration in every language.
    paper_value: "positive"
    table: summed_coefficients
    where: model == 'xglm-564m'
    every: true
    direction: positive
    models: {parameters: [500e6, 5e9]}
    differences: Word means in nine languages, under the protocol adjusted-fixated.
  - claim: Larger models fit first fixations worse.
    paper_value: "564M is best"
    table: language_trends
    where: protocol == 'devarda2023' and family == 'xglm' and measure == 'first_fixation'
    direction: negative
    models: {parameters: [500e6, 5e9]}
    differences: &models >-
      A reconstructed regression; nine languages; readers whose texts were misnumbered are repaired,
      not dropped.
  - claim: Larger models fit gaze durations worse.
    paper_value: "564M is best"
    table: language_trends
    where: protocol == 'devarda2023' and family == 'xglm' and measure == 'gaze'
    direction: negative
    models: {parameters: [500e6, 5e9]}
    differences: *models
  - claim: Size does more for total time than for first fixation.
    paper_value: "1.7B is best for total time"
    table: language_trends
    where: protocol == 'devarda2023' and family == 'xglm' and measure == 'total less first_fixation'
    direction: positive
    models: {parameters: [500e6, 5e9]}
    differences: *models
