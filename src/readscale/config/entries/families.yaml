# Models that are scored here. Their parameters are counted as they load.

gpt2:
  languages: [en]
  models:
    distilgpt2: {id: distilbert/distilgpt2, revision: 2290a62682d06624634c1f46a6ad5be0f47f38aa}
    gpt2: {id: openai-community/gpt2, revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e}

pythia:
  languages: [en]
  models:
    pythia-70m: &pythia_70m
      id: EleutherAI/pythia-70m
      revision: a39f36b100fe8a5377810d56c3f4789b9c53ac42
      training_tokens: &pile 299892736000  # 143,000 steps of 1,024 × 2,048
    pythia-160m: &pythia_160m
      id: EleutherAI/pythia-160m
      revision: 50f5173d932e8e61f858120bcb800b97af589f46
      training_tokens: *pile
    pythia-410m: &pythia_410m
      id: EleutherAI/pythia-410m
      revision: 9879c9b5f8bea9051dcb0e68dff21493d67e9d4f
      training_tokens: *pile

pythia-small:
  languages: [en]
  models:
    pythia-14m:
      id: EleutherAI/pythia-14m
      revision: cf967c0a9a04383db6f7b1108d86b2962634b4ac
      training_tokens: *pile
    pythia-31m:
      id: EleutherAI/pythia-31m
      revision: e556ace21b489575e94e9d50b6dad2fcc7419679
      training_tokens: *pile
    pythia-70m: *pythia_70m
    pythia-160m: *pythia_160m
    pythia-410m: *pythia_410m

# The papers' larger models, at whatever revision the hub serves.

gpt2-all:
  languages: [en]
  models:
    gpt2: {id: openai-community/gpt2}
    gpt2-medium: {id: openai-community/gpt2-medium}
    gpt2-large: {id: openai-community/gpt2-large}
    gpt2-xl: {id: openai-community/gpt2-xl}

gpt-neo:
  languages: [en]
  models:
    gpt-neo-125m: {id: EleutherAI/gpt-neo-125m}
    gpt-neo-1.3b: {id: EleutherAI/gpt-neo-1.3B}
    gpt-neo-2.7b: {id: EleutherAI/gpt-neo-2.7B}
    gpt-j-6b: {id: EleutherAI/gpt-j-6b}
    gpt-neox-20b: {id: EleutherAI/gpt-neox-20b}

opt:
  languages: [en]
  models:
    opt-125m: {id: facebook/opt-125m}
    opt-350m: {id: facebook/opt-350m}
    opt-1.3b: {id: facebook/opt-1.3b}
    opt-2.7b: {id: facebook/opt-2.7b}
    opt-6.7b: {id: facebook/opt-6.7b}
    opt-13b: {id: facebook/opt-13b}
    opt-30b: {id: facebook/opt-30b}
    opt-66b: {id: facebook/opt-66b}

xglm:  # de Varda & Marelli's four; 4.5B is thought to have had other training text
  languages: [en, et, fi, de, el, it, ko, ru, es, tr]
  models:
    xglm-564m: {id: facebook/xglm-564M}
    xglm-1.7b: {id: facebook/xglm-1.7B}
    xglm-2.9b: {id: facebook/xglm-2.9B}
    xglm-4.5b: {id: facebook/xglm-4.5B}

mgpt:
  languages: [nl, en, fi, de, el, he, it, ko, ru, es, tr]
  models:
    # Its own files name another start token and a longer window than it was trained with.
    mgpt: {id: ai-forever/mGPT, start_token: <|endoftext|>, window: 512}

xglm-comparable:  # the four sizes that were trained on the same text
  languages: [en, et, fi, de, el, it, ja, ko, ru, es, tr]
  models:
    xglm-564m: &xglm {id: facebook/xglm-564M, start_token: </s>, window: 2048}
    xglm-1.7b: {<<: *xglm, id: facebook/xglm-1.7B}
    xglm-2.9b: {<<: *xglm, id: facebook/xglm-2.9B}
    xglm-7.5b: {<<: *xglm, id: facebook/xglm-7.5B}

qwen3:
  languages: &fourteen [nl, en, et, fi, de, el, he, it, ja, ko, no, ru, es, tr]
  models:
    # It has no start token of its own. This one divides its training texts, and this window is
    # that of all but the last stage of its training.
    qwen3-0.6b: &qwen3 {id: Qwen/Qwen3-0.6B-Base, start_token: <|endoftext|>, window: 4096}
    qwen3-1.7b: {<<: *qwen3, id: Qwen/Qwen3-1.7B-Base}
    qwen3-4b: {<<: *qwen3, id: Qwen/Qwen3-4B-Base}
    qwen3-8b: {<<: *qwen3, id: Qwen/Qwen3-8B-Base}
    qwen3-14b: {<<: *qwen3, id: Qwen/Qwen3-14B-Base}

# Each language has its own models, named for their amount of text. The first two have up to 39M
# parameters, and the others 125M.
goldfish:
  languages: *fourteen
  codes:
    {nl: nld_latn, en: eng_latn, et: est_latn, fi: fin_latn, de: deu_latn, el: ell_grek, he: heb_hebr,
     it: ita_latn, ja: jpn_jpan, ko: kor_hang, no: nor_latn, ru: rus_cyrl, es: spa_latn, tr: tur_latn}
  labels: [size and data confounded]
  models:
    goldfish-5mb: &goldfish {id: "goldfish-models/{language}_5mb", start_token: "[CLS]", window: 512}
    goldfish-10mb: {<<: *goldfish, id: "goldfish-models/{language}_10mb"}
    goldfish-100mb: {<<: *goldfish, id: "goldfish-models/{language}_100mb"}
    goldfish-1000mb: {<<: *goldfish, id: "goldfish-models/{language}_1000mb"}

pythia-checkpoints:
  languages: [en]
  models:
    pythia-14m: &pythia_steps
      id: EleutherAI/pythia-14m
      start_token: <|endoftext|>
      window: 2048
      checkpoints:  # a step is 1,024 × 2,048 tokens
        - {revision: step16, training_tokens: 33554432}
        - {revision: step64, training_tokens: 134217728}
        - {revision: step128, training_tokens: 268435456}
        - {revision: step256, training_tokens: 536870912}
        - {revision: step512, training_tokens: 1073741824}
        - {revision: step1000, training_tokens: 2097152000}
        - {revision: step2000, training_tokens: 4194304000}
        - {revision: step4000, training_tokens: 8388608000}
        - {revision: step8000, training_tokens: 16777216000}
        - {revision: step16000, training_tokens: 33554432000}
        - {revision: step64000, training_tokens: 134217728000}
        - {revision: step143000, training_tokens: 299892736000}
    pythia-31m: {<<: *pythia_steps, id: EleutherAI/pythia-31m}
    pythia-70m: {<<: *pythia_steps, id: EleutherAI/pythia-70m}
    pythia-160m: {<<: *pythia_steps, id: EleutherAI/pythia-160m}
    pythia-410m: {<<: *pythia_steps, id: EleutherAI/pythia-410m}

pythia-seeds:  # PolyPythias
  languages: [en]
  models:
    pythia-14m: &pythia_seeds
      id: "EleutherAI/pythia-14m-seed{seed}"
      seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9]
      start_token: <|endoftext|>
      window: 2048
      training_tokens: *pile
    pythia-31m: {<<: *pythia_seeds, id: "EleutherAI/pythia-31m-seed{seed}"}
    pythia-70m: {<<: *pythia_seeds, id: "EleutherAI/pythia-70m-seed{seed}"}
    pythia-160m: {<<: *pythia_seeds, id: "EleutherAI/pythia-160m-seed{seed}"}
    pythia-410m: {<<: *pythia_seeds, id: "EleutherAI/pythia-410m-seed{seed}"}

# Models that are trained here: first those for a CPU, and then the papers' own.

simulated:
  languages: [qaa, qab, qac]
  train:
    text: simulated
    vocabulary: 768
    kind: transformer
    block: 32
    batch: 512
    updates: 400
    warmup: 30
    learning_rate: 0.01
    schedule: cosine
  models:
    small: {layers: 1, width: 4}
    medium: {layers: 1, width: 12}
    large: {layers: 2, width: 48, heads: 2, learning_rate: 0.005}
    truth: {column: true_surprisal, unit: bits, corpus: simulated}

monolingual:
  languages: [nl, en, et, fi, de, el, he, it, ja, ko, no, ru, es, tr]
  train:
    text: small-sample
    vocabulary: 4096
    kind: transformer
    block: 64
    batch: 1024
    updates: 1500
    warmup: 100
    schedule: cosine
    weight_decay: 0.1
  models:
    5-gram: {kind: ngram, order: 5}
    small: {layers: 1, width: 32, learning_rate: 0.015}
    medium: {layers: 2, width: 64, heads: 2, learning_rate: 0.008}
    large: {layers: 2, width: 128, heads: 2, learning_rate: 0.004, warmup: 400}

kuribayashi2021-en: &kuribayashi2021
  languages: [en]
  train: &kuribayashi_training
    text: wikitext-103
    tokens: 114e6
    vocabulary: 32000
    unit: sentence
    fraction: [1, 0.1, 0.01]
    updates: [100, 1000, 10000, 100000]
    seed: [1, 39, 46]
    dropout: 0.1
    warmup: 4000
    clip: null
  models:
    trans-lg: &trans_lg
      {kind: transformer, layers: 24, width: 1024, hidden: 4096, heads: 16, block: 768, batch: 61440, learning_rate: 5e-4}
    trans-sm: &trans_sm {<<: *trans_lg, layers: 8, width: 384, hidden: 2048, heads: 6}
    lstm: &lstm
      {kind: lstm, layers: 2, width: 400, hidden: 1024, block: 512, batch: 20480, learning_rate: 1e-3, weight_decay: 1.2e-6}
    ngram: {kind: ngram, order: [3, 4, 5], fraction: 1}

kuribayashi2021-ja:  # the paper adds news to Wikipedia, and first splits it into morphemes
  <<: *kuribayashi2021
  languages: [ja]
  train: &kuribayashi_japanese
    {<<: *kuribayashi_training, text: wikipedia, tokens: 146e6, vocabulary: 100000}

kuribayashi2022-en:
  languages: [en]
  train: {<<: *kuribayashi_training, fraction: 1, updates: 100000, breaks: [false, true]}
  models: &kuribayashi2022 {lstm-xs: *lstm, gpt2-xs: *trans_sm, gpt2-md: *trans_lg}

kuribayashi2022-ja:
  languages: [ja]
  train: {<<: *kuribayashi_japanese, fraction: 1, updates: 100000, breaks: [false, true]}
  models: *kuribayashi2022

# The shape is that of Wilcox et al.'s monolingual models, on Wikipedia in place of Wiki40B. The
# budget and the optimiser's settings are ours.
wilcox2023-monolingual:
  languages: [nl, en, fi, de, el, he, it, ko, ru, es, tr]
  train:
    {text: wikipedia, tokens: 300e6, vocabulary: 32000, kind: transformer, layers: 6, width: 512, heads: 8,
     block: 512, batch: 65536, dropout: 0.1, learning_rate: 5e-4, warmup: 4000}
  models:
    monot-tenth: {fraction: 0.1, updates: 10000}
    monot-all: {updates: 50000}

# People's guesses. A word that none of the 40 or so guessed gets half of one response.
provo-cloze:
  languages: [en]
  models:
    cloze: {column: OrthographicMatch, unit: probability, zero: 0.0125, corpus: provo}

# Published scores. `{}` in a file's name stands for the model's id. Sizes are nominal.

gpt2-published:
  languages: [en]
  published: &pimentel_meister
    format: pimentel_meister
    corpus_format: natural_stories
    scores: {en: "published/pimentel_meister_2024/suprisal-natural_stories-{}.tsv"}
    unit: nats
    context: text
    start_token: <|endoftext|>
    window_scheme: 1,022 tokens overlapping by about 200
    credit: Pimentel & Meister (2024), EMNLP.
    licence: MIT
  models:
    gpt2: {id: gpt2-small, parameters: 124e6}
    gpt2-medium: {id: gpt2-medium, parameters: 355e6}
    gpt2-large: {id: gpt2-large, parameters: 774e6}
    gpt2-xl: {id: gpt2-xl, parameters: 1558e6}

pythia-published:
  languages: [en]
  published: *pimentel_meister
  models:
    pythia-70m: {id: pythia-70m, parameters: 70e6, training_tokens: *pile}
    pythia-160m: {id: pythia-160m, parameters: 160e6, training_tokens: *pile}
    pythia-410m: {id: pythia-410m, parameters: 410e6, training_tokens: *pile}
    # These ids are the files' names. Results give the true ones: see tracking/params.py.
    pythia-1.4b: {id: pythia-14b, parameters: 1.4e9, training_tokens: *pile}
    pythia-2.8b: {id: pythia-28b, parameters: 2.8e9, training_tokens: *pile}
    pythia-6.9b: {id: pythia-69b, parameters: 6.9e9, training_tokens: *pile}
    pythia-12b: {id: pythia-120b, parameters: 12e9, training_tokens: *pile}

# These three have scores for Natural Stories, Brown and Provo.
pythia-michaelov-published:
  languages: [en]
  published: &michaelov
    format: michaelov
    corpus_format: natural_stories
    scores: {en: "published/michaelov_2024/futrell_2018_dl.surprisal.{}.causal.output"}
    other_corpora:
      brown_means:
        scores: "published/michaelov_2024/smith_2013.surprisal.{}.causal.output"
      provo_means:
        scores: "published/michaelov_2024/luke_2018_dl.surprisal.{}.causal.output"
        words: published/michaelov_2024/luke_2018.tsv
    unit: nats
    context: text
    start_token: <|endoftext|>
    credit: Michaelov, Arnett & Bergen (2024), COLM.
    licence: MIT
  models:
    pythia-160m: {id: EleutherAI__pythia-160m, parameters: 160e6, training_tokens: *pile}
    pythia-410m: {id: EleutherAI__pythia-410m, parameters: 410e6, training_tokens: *pile}
    pythia-1b: {id: EleutherAI__pythia-1b, parameters: 1e9, training_tokens: *pile}
    pythia-1.4b: {id: EleutherAI__pythia-1_4b, parameters: 1.4e9, training_tokens: *pile}
    pythia-2.8b: {id: EleutherAI__pythia-2_8b, parameters: 2.8e9, training_tokens: *pile}

mamba-published:
  languages: [en]
  published: *michaelov
  models:
    mamba-130m: {id: state-spaces__mamba-130m-hf, parameters: 130e6}
    mamba-370m: {id: state-spaces__mamba-370m-hf, parameters: 370e6}
    mamba-790m: {id: state-spaces__mamba-790m-hf, parameters: 790e6}
    mamba-1.4b: {id: state-spaces__mamba-1_4b-hf, parameters: 1.4e9}
    mamba-2.8b: {id: state-spaces__mamba-2_8b-hf, parameters: 2.8e9}

rwkv-published:
  languages: [en]
  published: *michaelov
  models:
    rwkv-169m: {id: RWKV__rwkv-4-169m-pile, parameters: 169e6}
    rwkv-430m: {id: RWKV__rwkv-4-430m-pile, parameters: 430e6}
    rwkv-1.5b: {id: RWKV__rwkv-4-1b5-pile, parameters: 1.5e9}
    rwkv-3b: {id: RWKV__rwkv-4-3b-pile, parameters: 3e9}

opt-published:
  languages: [en]
  published: &kuribayashi
    format: kuribayashi
    corpus_format: natural_stories
    scores: {en: "published/kuribayashi_2024/{}/surprisal.json"}
    words: published/kuribayashi_2024/tokens.json
    unit: nats
    context: sentence
    start_token: </s>
    credit: Kuribayashi, Oseki & Baldwin (2024), Findings of NAACL.
    licence: MIT
  models:
    opt-125m: {id: opt-125m, parameters: 125e6}
    opt-350m: {id: opt-350m, parameters: 350e6}
    opt-1.3b: {id: opt-1.3b, parameters: 1.3e9}
    opt-2.7b: {id: opt-2.7b, parameters: 2.7e9}
    opt-6.7b: {id: opt-6.7b, parameters: 6.7e9}
    opt-13b: {id: opt-13b, parameters: 13e9}
    opt-30b: {id: opt-30b, parameters: 30e9}
    opt-66b: {id: opt-66b, parameters: 66e9}

llama2-published:
  languages: [en]
  published: &kuribayashi_unstated {<<: *kuribayashi, start_token: unstated}
  models:
    llama2-7b: {id: Llama-2-7b-hf, parameters: 7e9}
    llama2-13b: {id: Llama-2-13b-hf, parameters: 13e9}
    llama2-70b: {id: Llama-2-70b-hf, parameters: 70e9}

falcon-published:
  languages: [en]
  published: *kuribayashi_unstated
  models:
    falcon-7b: {id: falcon-7b, parameters: 7e9}
    falcon-40b: {id: falcon-40b, parameters: 40e9}

gpt3-002-published:  # their sizes are not public
  languages: [en]
  published: *kuribayashi_unstated
  models:
    babbage-002: {id: babbage-002}
    davinci-002: {id: davinci-002}

gpt-neo-published:
  languages: [en]
  published: &hoover
    format: hoover
    corpus_format: natural_stories
    scores: {en: "published/hoover_2023/naturalstories_surprisals_{}.csv"}
    unit: nats
    context: text
    start_token: none
    credit: Hoover, Sonderegger, Piantadosi & O'Donnell (2023), Open Mind.
  models:
    gpt-neo-2.7b: {id: GPT-Neo, parameters: 2.7e9}
    gpt-j-6b: {id: GPT-J, parameters: 6e9}

gpt3-published:
  languages: [en]
  published:
    <<: *hoover
    note: The sizes of ada and curie are outside estimates.
  models:
    gpt3-ada: {id: GPT3-ada, parameters: 350e6}
    gpt3-curie: {id: GPT3-curie, parameters: 6.7e9}
    gpt3-davinci: {id: GPT3-davinci, parameters: 175e9}

mgpt-published:
  languages: &meco [nl, en, fi, de, el, he, it, ko, ru, es, tr]
  published: &wilcox_tacl
    format: wilcox_tacl
    corpus_format: meco_means
    scores:
      nl: meco_l1/means_skips_zero/du.csv
      en: meco_l1/means_skips_zero/en.csv
      fi: meco_l1/means_skips_zero/fi.csv
      de: meco_l1/means_skips_zero/ge.csv
      el: meco_l1/means_skips_zero/gr.csv
      he: meco_l1/means_skips_zero/he.csv
      it: meco_l1/means_skips_zero/it.csv
      ko: meco_l1/means_skips_zero/ko.csv
      ru: meco_l1/means_skips_zero/ru.csv
      es: meco_l1/means_skips_zero/sp.csv
      tr: meco_l1/means_skips_zero/tr.csv
    unit: bits
    context: text
    start_token: none
    credit: Wilcox, Pimentel, Meister, Cotterell & Levy (2023), TACL.
  models:
    mgpt: {id: mgpt_lc, parameters: 1.3e9}

mgpt-sentence-published:
  languages: *meco
  published:
    <<: *wilcox_tacl
    context: sentence
  models:
    mgpt: {id: mgpt_sc, parameters: 1.3e9}

monolingual-published:
  languages: *meco
  published:
    <<: *wilcox_tacl
    unit: nats
    context: unstated
    start_token: unstated
    note: The unit, nats, is inferred. It affects perplexity and slopes, but not ΔLL.
  models:
    monot-30m: {id: monot_30m, training_tokens: 30e6}
    monot-all: {id: monot_all}

monolingual-growing-published:
  languages: [et, fi, ko, tr]
  published:
    format: wilcox_emnlp
    corpus_format: meco_means
    scores:
      et: meco_l1/means_ee_no/ee_merged.csv
      fi: published/wilcox_emnlp_2023/fi_merged.csv
      ko: published/wilcox_emnlp_2023/ko_merged.csv
      tr: published/wilcox_emnlp_2023/tr_merged.csv
    unit: nats
    context: unstated
    start_token: unstated
    credit: Wilcox, Meister, Cotterell & Pimentel (2023), EMNLP.
    note: The unit, nats, is inferred. It affects perplexity and slopes, but not ΔLL.
  models:  # the files give the exact numbers of tokens; their larger budgets repeat `all`
    mono-1m: {id: "1000000"}
    mono-3m: {id: "3162277"}
    mono-10m: {id: "10000000"}
    mono-32m: {id: "31622776"}
    mono-all: {id: "-1"}
