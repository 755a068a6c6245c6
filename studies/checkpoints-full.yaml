# After how much training does a model predict reading times best? This scores 60 checkpoints.
study: checkpoints-full
note: Each curve along training tokens is one run of one size, so its checkpoints are not independent.

corpora:
  natural_stories: {}
  maze_stories: {}
  brown_means: {}
  provo_means: {}

families:
  pythia-checkpoints: {}

scoring:
  context: text

protocols:
  adjusted:
    measures: [self_paced, maze, gaze]

analyses:
  peak: {}
