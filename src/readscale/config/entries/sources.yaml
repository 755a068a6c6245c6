# Pinned files. Each is at `url` + its name, or at `folder`/its name in READSCALE_MIRROR.
# A file that has another name there than at its address has that as `name_at_url`.

- folder: natural_stories
  url: https://raw.githubusercontent.com/languageMIT/naturalstories/4700daad696e942f5aba23c957a7423d0de66612/naturalstories_RTS/
  sha256:
    all_stories.tok: 0e4e9bd4708aaa01d8bea342696bb83cedff679c09184545483f6f3f4ba8aca3
    processed_wordinfo.tsv: 047d2a0b84eff99d90535d1517f7fa7d466b81fbd60e990f2f08caac04d8aa56

- folder: natural_stories
  url: https://raw.githubusercontent.com/languageMIT/naturalstories/4700daad696e942f5aba23c957a7423d0de66612/parses/ud/
  sha256:
    stories-aligned.conllx: 21e8bfa0fec0484f7fb66aa8220ef1817225cbfebe9ac11334ce916db1d12f41

- folder: natural_stories/per_participant
  url: https://raw.githubusercontent.com/bnicenboim/pangoling/acde00fb1c7e9c137e77564e3115e01c479ee0c3/data/
  sha256:
    data_natural_spr.rda: cbc42c2bf6596f3d85167345cf0bad6140490b6204fb6cf8a32476a20b19afd5

- folder: meco_l1/release_1.0
  url: https://raw.githubusercontent.com/tfnribeiro/WebQAmGaze/773679c32135c4847bd0f43d3c3dd669b670f864/datasets/MECO-dataset/release%201.0/auxiliary%20files/reading%20task%20materials/
  sha256:
    supp texts.csv: 9160bbe2cdbd14bd6328ab8a7d3203121c447ab1b607bbd740aea8a92160e17c

- folder: meco_l1/means_skips_excluded
  url: https://raw.githubusercontent.com/rycolab/context-reading-time/b2b573e858c5cfc77b2f4babe502a70d9371d9a4/merged_data_no_zero/
  sha256:
    du.csv: d48deb67756c1159992f7b8a27b082e2f6b06a36ba62d907f6d846f0380ca968
    en.csv: 7c238ee4f736b1dc0e53e1ac8531a697532b4fddca6e53b2bfbd4615592ce3b2
    fi.csv: 10b2501195cd2d20440a1f3431dbb9ed362f685f69d26cd617a52a6418b719bb
    ge.csv: 03748071649bad4d21f9d8b41a0c0a95ad2a62a573783479ccc38c626c493005
    gr.csv: 2dc110aa9527dce6c3490436adaed116e5933e22c8fad8772173beded4d12d6e
    he.csv: 932627436c0d1df2d269d1f89900e8d15b50bd446d8cc4c30fbc900a9eb4ee16
    it.csv: 0e375827385efc18e5fd0c3a5f6a2c4e07ac3487dc0ee89388557c1c00b3aecd
    ko.csv: d4e559200f4f4875d9811c27db11789500de8c8bb1a48ae6d22de14d27e6aaff
    ru.csv: 7a506b75cd989569ba90836f20f1c6a75904fb67ff3884e49b397cdeebc4052e
    sp.csv: 280bfea40e3245eb21e0d72b47059bf3bfc1b42b0ec54fc0e0ef3f013244d7f4
    tr.csv: 868ff24edb770bb76679eef44a234b7e639a2a38057e715dab6454f512bfcb28

- folder: meco_l1/means_skips_zero
  url: https://raw.githubusercontent.com/wilcoxeg/xlang-processing/73a2cd845ccc69f5706953b02b3f94ff6fcdb139/data/merged_data/
  sha256:
    du.csv: 77002782fd676dbc8add1a4b94fa618d45303237061ea1c9ba87435370abaf8d
    en.csv: d6b41939d6b543f743216f29d47403ff48cf969712aa281f26d3cdbf11a0d91c
    fi.csv: 415f00862c741e91e85a42a7ddefbfc17c512ee7376ff33dffd138e337b8b2da
    ge.csv: aaa949350ed7f3cfcad1766e82e0fc3462f233974f352f597d6efb6b29df7313
    gr.csv: d517720727102886cb0b5102ab2642a1ed65ed32918874dd7a0469611a4c9952
    he.csv: bfa6ff79aed5c5b728fa5fddb43fb0c15d72ce370809500dca1ab0e22887a3a0
    it.csv: 5a607b9d0c0174ab529d0122339ae430f02272539572459176b0709ac25a27e3
    ko.csv: 6b7a2e1051598a75afab9b7a848ebf38c4d6bb0eefc05477c66a5a54076c8f72
    ru.csv: f1a43d8d58c314fdaeae29d9d137a235eb522dc946ee2c67a5322c21f84de53d
    sp.csv: 56007a982de0839c0fed23deb0c5500c4b877c2431e63c345a2199613ce86bb3
    tr.csv: 9e256f6ea952caa5e895a554dc7311596e70c8c850413450810ebacfe9e40594

- folder: meco_l1/means_ee_no
  url: https://raw.githubusercontent.com/rycolab/quality-power-hypothesis/ed2e3a03dde9a60b6d3ef7843000cc338500268b/MECO/meco_merged/
  sha256:
    ee_merged.csv: d8b69ab6fd174ab3e4892dc8b67439d6d30c69270b36c4be20d37dfa0826473e

- folder: meco_l1/means_ee_no
  url: https://raw.githubusercontent.com/rycolab/quality-power-hypothesis/ed2e3a03dde9a60b6d3ef7843000cc338500268b/MECO/tainted_meco_merged/
  sha256:
    no_merged.csv: 4a95b50fdcbd770c3095c8e85f9dcda83bd6322c2d423f29a27c959d5877031b

- folder: meco_l2
  url: https://raw.githubusercontent.com/wilcoxeg/xlang-processing/73a2cd845ccc69f5706953b02b3f94ff6fcdb139/data/rt_data_l2/
  sha256:
    tr.csv: 0e43ad0f4cc490122775134038eed88dd89eb602a14f5edd3cfa6a8d550e7455

- folder: ucl/rda
  url: https://raw.githubusercontent.com/bnicenboim/pangoling/52212e1cee19b06204a38fa6c539552cc56723ab/data/
  sha256:
    data_frank2013_et_fix.rda: b185ab1fa70d16b17398819d28831245122f00424e772a2cac3dea3ff05c9503
    data_frank2013_et_rt.rda: e36b2d538cb49ef0d197a9902053e7b3d5e0d91044f1ca3b11676ad56c29f673
    data_frank2013_spr_complete.rda: ecb15cd64653eb0a226de069a8e2a46f8ab5601545f72aa73f228ca8e7c63bdd

- folder: provo
  url: https://raw.githubusercontent.com/dritlopes/OB1-reader/d754299af781570207dbbf87626cc53cef32bd0d/data/raw/
  sha256:
    Provo_example.csv: f787b9b6a95501e14af3ce82223f0c3950ae71841a0e2ee6fcc41e0ae3c80364

- folder: published/pimentel_meister_2024
  url: https://raw.githubusercontent.com/tpimentelms/probability-of-a-word-experiments/0ab86f34fd8b011e686edaecedb6e366b9545dfd/checkpoints/rt/surprisals_rt_data/
  sha256:
    suprisal-natural_stories-gpt2-large.tsv: 68a1008dbca19dd4a06fb243fb412df3b51864002ac4fda642861c4c49384afd
    suprisal-natural_stories-gpt2-medium.tsv: f431887199f5c0648d0e259caecebe66e4f7401952d17c41012e74e0219b3365
    suprisal-natural_stories-gpt2-small.tsv: cd86559a6ef0289ae006b04f365f623531ef8ebb9badb61e12538bd8ae886bc9
    suprisal-natural_stories-gpt2-xl.tsv: a084e4709f801b7dbc51c4c92b41953439bb72035883462e4c0a00817ffde3c9
    suprisal-natural_stories-pythia-120b.tsv: 48ccb39c812e1d58f312c09d5bd465ebcb5359b5448f68166c681161c6fc8715
    suprisal-natural_stories-pythia-14b.tsv: 02a69f061c1b6f0d5f32e01c18bcfe8436d1cd1005cfca164b42e4bea3158722
    suprisal-natural_stories-pythia-160m.tsv: 10b18c08c33172ce6c9238554a040a9afbd53d3d2927106951e4a07a4165e83e
    suprisal-natural_stories-pythia-28b.tsv: af683a00ece7ae1b2a0ade63f448e5a2efcb3bb3ac2ffb45a5dff4c8110547a7
    suprisal-natural_stories-pythia-410m.tsv: 52e0c927dd36796f04ed1d215915bedf46909ec2e427918412c230fce6046682
    suprisal-natural_stories-pythia-69b.tsv: b0e32b75641261b8ea549428f10280630ec1222004c063b2f1072f8729428467
    suprisal-natural_stories-pythia-70m.tsv: be76167f26bf52a38628ce7d2f45cb820115a865f40ad27e5e26a3d2bce45862

- folder: published/hoover_2023
  url: https://raw.githubusercontent.com/mcqll/plausibility-sampling-processing/cf0202b110c1768abd8728843476b4079ba92c2f/data/LM_surprisals/
  sha256:
    naturalstories_surprisals_GPT-J.csv: c6b065425a7f64f908a30bd1b8565b482f371babf41306499df5890496a9cef9
    naturalstories_surprisals_GPT-Neo.csv: 8503e593207131c98649e1cd429f9eb2c11cbadf9ae89626ae00cfd37e4c3d33
    naturalstories_surprisals_GPT3-ada.csv: 39368fe61b8072d028450864c9439311967f62332bf9b4e5d99e84cb16695735
    naturalstories_surprisals_GPT3-curie.csv: 4d41309d85b5c1a95ba000bcc376570b1584bd028587832ab113bdb2827dff6e
    naturalstories_surprisals_GPT3-davinci.csv: 6f08f6afd435762606b8720e28a4ecbf6ef00bc3839b3aaca03c7a92ec7c7952

- folder: published/kuribayashi_2024
  url: https://raw.githubusercontent.com/kuribayashi4/llm-cognitive-modeling/c0dbcc502c4095555ef63b2ce9d44f110a667724/data/NS/
  sha256:
    tokens.json: 2a1ddad04bf1efd522f6f45cada30c33eed8b66fbff5063ddb5c844b1732e075

- folder: published/kuribayashi_2024
  url: https://raw.githubusercontent.com/kuribayashi4/llm-cognitive-modeling/c0dbcc502c4095555ef63b2ce9d44f110a667724/results/NS/
  sha256:
    opt-1.3b/surprisal.json: d17cda10d5f74f0ff9beeeba5fa74c9f88a8dcade87a0a28e57dd29305bb0335
    opt-125m/surprisal.json: 7cf96d1254f31bbdd1b5d7cd9e8294bb5ced366388d14060f954f3dc192e1882
    opt-13b/surprisal.json: 72eae04a32bb05eaac7ee3e5742628009642a10c9ae1d8a56890a36ca2378f29
    opt-2.7b/surprisal.json: 294b7593cc8a5d5b3a1b9a00782bb88de655800eed5d4dc117d1bd4df1129d90
    opt-30b/surprisal.json: 3d3a38c4de23db55b1b32f974c08e1ff0cda85b69d3b3fc1b2bdcfbc94c5be48
    opt-350m/surprisal.json: 4337a5eeb390e3d9cb82f9bb51977ebc281553db26a18b581df25deb179ab6b5
    opt-6.7b/surprisal.json: b1557152d6cfdfb1636046f869119cb6d938e67de5394b2b6e102ad4970e2edb
    opt-66b/surprisal.json: be8d5005a13dfdb6db74324b606bd53ee77c8ab986bc727b0c1a06cbb1057fc1

- folder: published/wilcox_emnlp_2023
  url: https://raw.githubusercontent.com/rycolab/quality-power-hypothesis/ed2e3a03dde9a60b6d3ef7843000cc338500268b/MECO/meco_merged/
  sha256:
    fi_merged.csv: e79188730843f2af700283d92c01c43e79b5c3358d217e0bf50f39b306eafd4a
    ko_merged.csv: f361e67ff0cd4bae19954366b2eb0e08145efca6e05f6d020cd79a14c89d17a0
    tr_merged.csv: cd8642f23fcf70ad5ff859892e87b754f83821a99b20639e08e413cace7e02a7

- folder: training_text
  url: null
  sha256:
    de.txt.gz: a540c6158ed32fd9d2d5363236735316d3ae6ce0c1c01665f88998e6a1ce0712
    el.txt.gz: 7c85e943d2ccd7a4995b52d2bba79e9645ce25bcf6e3fb58e69cee284379669a
    en.trees.gz: 8750da57fdc2afce884297ad907b5765e449238b6fec9042e23b35140312fda9
    en.txt.gz: 6ce9a7192c0f288dfd0e2bc3eb87b652f2929bc800a45693d8be7ee03a09ab2c
    es.txt.gz: 1455a2f373a2d85b15f589df19a0d44da992146fbf6141b47a6296fb4ea686ca
    et.txt.gz: ec2c7bbaee53705c788e4931e3d37d323eb3b560f55645e4d688df80a5968ed6
    fi.txt.gz: da910580256bed1ec4a6b9977f7a4c79fba6b0260106a0694fc26d9a53d132ab
    he.txt.gz: ae6aa52940e94012011060407ac92c3893524b8521f790eaf11c9b7aa74a6262
    it.txt.gz: cae14c708565816edff6af4ee1b2b97d1f6765fdb57386adb0829e6cffc87052
    ja.txt.gz: 771fcfda2da3831535d9387e232e203082d2798439e68f81eed4bffeb877c002
    ko.txt.gz: c3fd2d2c7fddbee9a8d4e8049967e6f76a382c69d62fed7592da0e79addfa3c0
    nb.txt.gz: 2663c77040f4ca67afca93400ebbf450e8f2fe85f9f5fb184175323ece662961
    nl.txt.gz: b4d26fe8382b79df0a31fc47ae9d9d56ed0629bf302b22d90b1a5baab1b81034
    ru.txt.gz: d929b7adc159a08ffe8d7de99d09ea27bbfb11d35ed33fb49740e89e38c80c71
    tr.txt.gz: 5d2e52adf4b8986e1ec96dce4104ab663c7bea0171e778c13899fa80e1b20988

- folder: published/michaelov_2024
  url: https://raw.githubusercontent.com/jmichaelov/recurrent-vs-transformer-modeling/1c7152a2b10ed309130932b0d7f624ee6c9b85e3/results/
  sha256:
    futrell_2018_dl.surprisal.EleutherAI__pythia-160m.causal.output: 8cb877f82056dc3c6d3ca246cd2b1aeba31c9144d9114c2c797bb39b0667ed30
    futrell_2018_dl.surprisal.EleutherAI__pythia-1_4b.causal.output: 65633d18f5e066499908f418c5503437c0256eb86b09ddf5aa1b33bd3ba4cbbf
    futrell_2018_dl.surprisal.EleutherAI__pythia-1b.causal.output: c293d788de7eac4bf11cd75e9fdb304bbbc1cd161eba22e9bf6214e8a302e149
    futrell_2018_dl.surprisal.EleutherAI__pythia-2_8b.causal.output: 8f8b56bd7ea33019655b7006be5bd3704f67202e68fa423ca6d342b1d6d903e3
    futrell_2018_dl.surprisal.EleutherAI__pythia-410m.causal.output: fce817e225c90ba99f3b8a36dae9b05db97fad21aa90b9c1d87a2929c0f20238
    futrell_2018_dl.surprisal.RWKV__rwkv-4-169m-pile.causal.output: 4c2ea73f3b5e7cb766110b3af288a1a290ec11b45e2c3f20f48e1fc0cd8d8289
    futrell_2018_dl.surprisal.RWKV__rwkv-4-1b5-pile.causal.output: 3976165e8c064627b54ca1e90005a50f2301afeea7dba8b72d63b7474784a289
    futrell_2018_dl.surprisal.RWKV__rwkv-4-3b-pile.causal.output: 6b11253fa3bae8576daa441d4cffcde3791087f5d60be5a7faf12379b0fa8e41
    futrell_2018_dl.surprisal.RWKV__rwkv-4-430m-pile.causal.output: a33e16d698602d564c0eecfe0e68d043ae9ba8eaaccb44d8fd1dc742715ca424
    futrell_2018_dl.surprisal.state-spaces__mamba-130m-hf.causal.output: 501b0f650cae738402a5c9d0a31486c5bc88bec8b81413d004c91f0decae9aac
    futrell_2018_dl.surprisal.state-spaces__mamba-1_4b-hf.causal.output: 7e1f7d7890b8c2e61477e03556bcd1972a9f270b92a460c553e6e28d6dc86dc5
    futrell_2018_dl.surprisal.state-spaces__mamba-2_8b-hf.causal.output: 695e9f80acd8e343cf9be5c0c653c93c69dc6bece2009f731208bf7af326b07b
    futrell_2018_dl.surprisal.state-spaces__mamba-370m-hf.causal.output: 8a5251d0f55fa94b4bd5952079d47c56c4ba5f3f3607c0b9fcfa2f05b67ad702
    futrell_2018_dl.surprisal.state-spaces__mamba-790m-hf.causal.output: 060b4d6d60426dd458393b450cc69c93d6d625b96b674a685e198734e2c0e6d2
    luke_2018_dl.surprisal.EleutherAI__pythia-160m.causal.output: 9dbda690cdffee78d7e5397c9d9e14bc33368f65f8e7db00cf9124bc984e6050
    luke_2018_dl.surprisal.EleutherAI__pythia-1_4b.causal.output: d235b785fde1f8d67aae92038dc4a789e9c993a1543c74b82b17453bd20bb3b0
    luke_2018_dl.surprisal.EleutherAI__pythia-1b.causal.output: 7c3683a364304f8bd068602897cb264f769807a32ae7ba6f6fcbcd264c735da3
    luke_2018_dl.surprisal.EleutherAI__pythia-2_8b.causal.output: da0194459aac349aab41e76c8a27f5bd472cc0e0c4d9d84539197d509e2eebbe
    luke_2018_dl.surprisal.EleutherAI__pythia-410m.causal.output: 480e6af86ee00e1d0cada13429c86655140a21ff745d6ea2b6394a6c97435620
    luke_2018_dl.surprisal.RWKV__rwkv-4-169m-pile.causal.output: b1e71ed7c3bef2a2545a2160f1c67be08f79bdb8d4de0fed42a6158e4d025ea3
    luke_2018_dl.surprisal.RWKV__rwkv-4-1b5-pile.causal.output: 23c81f3e91d6839587a2937dc378eac5e417fe49da6b279bdcfc50afa53745f3
    luke_2018_dl.surprisal.RWKV__rwkv-4-3b-pile.causal.output: d2841c6d3490598e045a37352324ae8b3bb435d3e5896d302fce1fb65ee305c2
    luke_2018_dl.surprisal.RWKV__rwkv-4-430m-pile.causal.output: 7bfa8de6f8a360567e4195469547fe772b1c4246a4766f53750d68dffc33fa13
    luke_2018_dl.surprisal.state-spaces__mamba-130m-hf.causal.output: 4858e544c03191a09dc75d2de4d01988dd5c3f0fcf7c9dd9ab935261c6f030d4
    luke_2018_dl.surprisal.state-spaces__mamba-1_4b-hf.causal.output: 2c0f0a4199b0f8395ee9fe40bfbeb095ade32dcd01db14d8c1d865ea527084e4
    luke_2018_dl.surprisal.state-spaces__mamba-2_8b-hf.causal.output: d923bdf6ced2c26ff64acf4cb082a9844f329bcd05da12c264061009a5b61b36
    luke_2018_dl.surprisal.state-spaces__mamba-370m-hf.causal.output: c8b8c284bd7c9c5e7d630a18598918f93802944dafb28dabe1b62200121ce250
    luke_2018_dl.surprisal.state-spaces__mamba-790m-hf.causal.output: 017024d3b6c4aac70b6d3eee7118255666ed6ebd5f88a0874e7bdf8ae1ce3355
    smith_2013.surprisal.EleutherAI__pythia-160m.causal.output: f84867c7ea4d378b08694b7f495201c5483a13a673db269461806c5a19972bf2
    smith_2013.surprisal.EleutherAI__pythia-1_4b.causal.output: 41eb7d4e1d869ebab8bebd9665aeae5ed8fb1f845143318f73365362b0b82dea
    smith_2013.surprisal.EleutherAI__pythia-1b.causal.output: c87154d3125338717192b27851929523094eb50a35f5e49acaa1f8386fb1a7f1
    smith_2013.surprisal.EleutherAI__pythia-2_8b.causal.output: d30f9f7febbfb4d4d5e22df1233e2600a8e795684739af77fa35b205d64798e9
    smith_2013.surprisal.EleutherAI__pythia-410m.causal.output: 877e3c5c3ec49adb0c64fc6f122d7e03110ffdcd28676ab20e4179868a2d92e5
    smith_2013.surprisal.RWKV__rwkv-4-169m-pile.causal.output: 80aa463c5a3aee0b2336e246748cca7368769139089fd99862895350a1738f0a
    smith_2013.surprisal.RWKV__rwkv-4-1b5-pile.causal.output: e43826ba48985e377dadaa63a00d2d47fd13dc773134dc3ba6be988cc85f49da
    smith_2013.surprisal.RWKV__rwkv-4-3b-pile.causal.output: 595d75abaecaee55851317433f99d733c9c3d7d48a51a3e6d226240bc017e096
    smith_2013.surprisal.RWKV__rwkv-4-430m-pile.causal.output: b4224854220fe8c07bda56c48bac96796ac3725a716c441c11669c2144166436
    smith_2013.surprisal.state-spaces__mamba-130m-hf.causal.output: 5839c18900435f4c7bdb4b7f5db10f2a6066ee53e9d0e9cd146b26e4bdb73369
    smith_2013.surprisal.state-spaces__mamba-1_4b-hf.causal.output: 15348d6c9d3d119ba15d88fcd9932eb7ed816f8fa5a1d32d98cd26bcf0a7f011
    smith_2013.surprisal.state-spaces__mamba-2_8b-hf.causal.output: 657b01d3633089549fdc5c8f5c38aa6ac35f0b54c857cf4dc8c51a7b398c0935
    smith_2013.surprisal.state-spaces__mamba-370m-hf.causal.output: 4ba26d4dc58aded596737a1edd449a7c0687024ac67f42ccd3122b2e250a444f
    smith_2013.surprisal.state-spaces__mamba-790m-hf.causal.output: ce93328f6f451bfbe480eac90d549c94e580e26fbde72b8c66ab154bb98bb435

- folder: published/michaelov_2024
  url: https://raw.githubusercontent.com/jmichaelov/recurrent-vs-transformer-modeling/1c7152a2b10ed309130932b0d7f624ee6c9b85e3/cleaned_stimuli/
  sha256:
    luke_2018.tsv: 6ff821e9599584bd3ece8967d4032bf84c19bae0f0665c63c6758892df1df766

- folder: natural_stories_maze
  url: https://raw.githubusercontent.com/jmichaelov/recurrent-vs-transformer-modeling/1c7152a2b10ed309130932b0d7f624ee6c9b85e3/cleaned_datasets/
  sha256:
    boyce_2023.tsv: 9cc075721f8ff3a09be3ac7b35c0cc6f409999f94e1d4f56f7e4f74fbe74db16

- folder: provo
  url: https://raw.githubusercontent.com/samuki/reverse-engineering-the-reader/685f4b7975f6a9fe9ae91a78c8234301219102c9/data/data_splits/original_data/
  name_at_url: provo.csv
  sha256:
    means_skips_zero.csv: 14eb15e7acd346a3f4deb9a26797c83c59c14c2b3fdc93bf45177f74de125548

- folder: provo
  url: https://raw.githubusercontent.com/rycolab/psycho-toke/b7f6faa79ef29934323b38c9d1a466e4180f24e1/data/measurements/
  name_at_url: provo_clean.csv
  sha256:
    means_skips_excluded.csv: 02058ba9277dd275a776e8101ee88e83c94df12dc7f9c1fc15e753f4849dfe9c

- folder: provo
  url: https://raw.githubusercontent.com/wilcoxeg/MoTR/bee2685ad444e4b2a8aaa3323ee4901aa631b24c/experiments/provo/data/
  sha256:
    provo_items.tsv: c5171c1dc1ddb77324686b94f0efde4042438c9a2f455230e6646559a3d69068

- folder: brown
  url: https://raw.githubusercontent.com/TongLiu-github/TemperatureScaling4RTs/bf181977b7b1e67ea1beb92943dab3eec3990cec/PPP_Calculation_Brown/data/
  sha256:
    bnc-brown.csv: d956506f751cd83cc94513947f2ff3ceb60af5c8edd5ec23a28a11d3254f5bd4

- folder: published/kuribayashi_2024
  url: https://raw.githubusercontent.com/kuribayashi4/llm-cognitive-modeling/c0dbcc502c4095555ef63b2ce9d44f110a667724/results/NS/
  sha256:
    Llama-2-7b-hf/surprisal.json: bd952a972a1bc4e7821f7f50ecbf6805f939d7f3ed106dd3e887bc2d6293685d
    Llama-2-13b-hf/surprisal.json: 361840ecaa52b0d9def8cf0fce417f19864353e29d87a34d5b6c0f913ed2daa5
    Llama-2-70b-hf/surprisal.json: 76ab7a7260c013dae83c907079fe80514dda61dbde94c3c45d78f288586da300
    falcon-7b/surprisal.json: 0f1901c23c6ac45fa6e70fb9c1fe1e0d5b269a4e57467e2f803f8ecbe66710ff
    falcon-40b/surprisal.json: c1f1577182ada162f31972d87a054d733c928b80de9fe359d7bc53f6efdead60
    babbage-002/surprisal.json: 54c9a869fcd1ed4bacf59085b99859f0d782c6714be3aaeb63d3bf75195da7ef
    davinci-002/surprisal.json: 34984285d23bbd8291ba651115e1d06c6a3d28630959ee9749c8f05c9250d22d
