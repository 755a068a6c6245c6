# Training text. {language} stands for a language's code, or for its entry in `codes`.

wikipedia:
  title: Wikipedia, November 2023
  dataset: wikimedia/wikipedia
  config: 20231101.{language}

wikitext-103:
  title: WikiText-103
  dataset: Salesforce/wikitext
  config: wikitext-103-raw-v1
  detokenise: true  # even the "raw" version writes `word ,` and `well @-@ known`

# Built from the files of public_text.yaml, which anyone can download.
public:
  title: public corpora, under a million words a language
  files: public_text/{language}
  codes: {no: nb}
  labels: [tiny models on stand-in text]

# It has no public address, and comes from READSCALE_MIRROR.
small-sample:
  title: a sample of public corpora, under a million words a language
  files: training_text/{language}.txt.gz
  codes: {no: nb}
  labels: [tiny models on stand-in text]

simulated:
  title: sentences of the artificial language
  simulated: 20000
  labels: [simulated]
