natural_stories:
  title: Natural Stories
  format: natural_stories
  languages: [en]
  licence: CC BY-NC-SA 4.0
  credit: >-
    Futrell, Gibson, Tily, Blank, Vishnevetsky, Piantadosi & Fedorenko (2021), Language Resources
    and Evaluation 55. Per-reader times as packaged in pangoling.
  files:
    words: natural_stories/all_stories.tok
    means: natural_stories/processed_wordinfo.tsv
    readers: natural_stories/per_participant/data_natural_spr.rda
    parses: natural_stories/stories-aligned.conllx

meco:
  title: MECO
  format: meco_means
  languages: [nl, en, fi, de, el, he, it, ko, ru, es, tr]
  licence: CC BY 4.0 (the tables of means state no licence of their own)
  credit: >-
    Siegelman et al. (2022), Behavior Research Methods 54. Word means from Wilcox, Pimentel,
    Meister, Cotterell & Levy (2023) and Opedal, Chodroff, Cotterell & Wilcox (2024).
  files:
    texts: meco_l1/release_1.0/supp texts.csv
    nl/zero: meco_l1/means_skips_zero/du.csv
    nl/excluded: meco_l1/means_skips_excluded/du.csv
    en/zero: meco_l1/means_skips_zero/en.csv
    en/excluded: meco_l1/means_skips_excluded/en.csv
    fi/zero: meco_l1/means_skips_zero/fi.csv
    fi/excluded: meco_l1/means_skips_excluded/fi.csv
    de/zero: meco_l1/means_skips_zero/ge.csv
    de/excluded: meco_l1/means_skips_excluded/ge.csv
    el/zero: meco_l1/means_skips_zero/gr.csv
    el/excluded: meco_l1/means_skips_excluded/gr.csv
    he/zero: meco_l1/means_skips_zero/he.csv
    he/excluded: meco_l1/means_skips_excluded/he.csv
    it/zero: meco_l1/means_skips_zero/it.csv
    it/excluded: meco_l1/means_skips_excluded/it.csv
    ko/zero: meco_l1/means_skips_zero/ko.csv
    ko/excluded: meco_l1/means_skips_excluded/ko.csv
    ru/zero: meco_l1/means_skips_zero/ru.csv
    ru/excluded: meco_l1/means_skips_excluded/ru.csv
    es/zero: meco_l1/means_skips_zero/sp.csv
    es/excluded: meco_l1/means_skips_excluded/sp.csv
    tr/zero: meco_l1/means_skips_zero/tr.csv
    tr/excluded: meco_l1/means_skips_excluded/tr.csv

onestop_sample:
  title: OneStop sample
  format: onestop
  languages: [en]
  labels: [small sample]
  licence: CC BY 4.0 (eye movements), CC BY-SA 4.0 (text)
  credit: Berzak, Malmaud, Shubi, Meiri, Lion & Levy (2025), Scientific Data.
  files:
    areas:
      path: onestop_sample/scanpath_studio-0.44.0-py3-none-any.whl
      pip: scanpath-studio==0.44.0
      member: scanpath_studio/sample_data/ia.csv
      sha256: c236bbea1d43e905f501fa36c06b1d891a82741058de5918b68dd305bd52b0c9
