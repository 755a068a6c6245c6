# The pinned files of the training text `public`, and the treebank. They are laid out as in
# sources.yaml. docs/training.md gives their makers and licences.

- folder: public_text/de/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/de/
  layout: tokens
  sha256:
    test.conllu: b1c57d8825bee42c707f0f804b41557ffc475f031ce5a0f25cd13c5a1604bf0d
    val.conllu: 061e57750c6a93d95f43bb85d9010cfdcb64c1e1c7dcac76ee7a9bddf0dfc3ab

- folder: public_text/de/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.deu.txt: 259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2

- folder: public_text/el/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.ell.txt: cd9c8eda1b54f4b504b33769db7e56e26ba9ae768a64e13e0eef02a9ee9867fc

- folder: public_text/el/UD_Greek-GDT
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Greek-GDT/1485f849d5ac7fcafa092a75804b41dbb1a3f194/
  layout: conllu
  sha256:
    el_gdt-ud-dev.conllu: 53de54735051eecef04aa8c0f5f0fbf2466e0e0d4fd9dfd3d313560c394ddf41
    el_gdt-ud-test.conllu: 30cb5881ce6f8ba628de88853a4c105e716a365e8fcd9024a85befe41165c260
    el_gdt-ud-train.conllu: 892cd36cd47372ec0d7ccdbc874af9a6994651cdb0cf2cee6ba93bb01ee83794

- folder: public_text/el/elNER
  url: https://raw.githubusercontent.com/nmpartzio/elNER/414b3f9ac3b5d0e087bfeee86c86bb380d7fbd15/dataset/elNER4/
  layout: tokens
  member: IOB2/train_elNER4.iob2
  sha256:
    IOB2.tar.gz: a8dc84bfcb22015e44ec86774d15e7673f0a1dfadc24b50aea6dd6e515ab7601

- folder: public_text/en/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/en/
  layout: tokens
  sha256:
    test.conllu: 088187d12574de9120f31fce908ce3c626b349b6b93f20886d5351b936ed0849
    val.conllu: d5c2bbcbfd7092ab46057befabe071ee8c68b5b3a0623ca319874c019b6d560d

- folder: public_text/en/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-src.eng.txt: 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc

- folder: public_text/es/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/es/
  layout: tokens
  sha256:
    test.conllu: 370421c9c8a81fce30722fd576140f2f8b16ff78511135f06a3da64bae0d1480
    val.conllu: d4c67b9687df3069b1e9e889e685b8e87387602bced81e6ac3b160d2b9ba8513

- folder: public_text/es/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.spa.txt: 0ad8129e5ce0bea86ba7e0ea0db0504d6626b8a4d2a7cf4c44b7791c70e99b84

- folder: public_text/et/EstUD
  url: https://raw.githubusercontent.com/EstSyntax/EstUD/d72339565e2c0341112a94a35f771a6d75b9f136/vers2.18_pre/EDT2_18/Train/
  layout: conllu
  sha256:
    aja_epl20061216_ud217.conllu: ed32b97e0ced0b0b9b25ac38d7334a497962b2348db5a222c314a4474ae0f82f
    aja_pm19980926e_ud217.conllu: c6c4d4bcb198fe6dd2558e172e1e303b192cc575a5dbee3941c21001488e9f24
    aja_sloleht20071217_ud217.conllu: ed9fcecbd1c1412d038a22a3d0bdfdafc5f0b3400dcfd0a79b3b86120b67d678
    ilu_kanep_ud217.conllu: b552277fa8e1d8bbc13ce6a022d28c9ca9ebede11a29b1df1687a9417da5a35e
    ilu_kivirahk_ud217.conllu: 8d2343fe62932716101ba553f2e4dc3282e6f793ad6d34b224927cddaab95d41
    ilu_valton_ud217.conllu: d056c9ce28d382e04a7aac8e350c1751ae6f529713888c145700064a6eedcfbb
    tea_AA_05_6_ud217.conllu: a2490316b9a8ed6548dc8bc3ba255efb97ed6e019bf486f99f557fa0150fc3f7
    tea_toohoive_ud217.conllu: ede85c1554a858a63ee6c88865305e1583d3c31335d006d27508dacf3fee753e

- folder: public_text/et/OPUS-MT-testsets
  url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  layout: lines
  sha256:
    est_Latn.devtest: fc2d5348092a4e3937978a6e21a99c7860df9c8d2f77e56b831ccada71e9d9d2

- folder: public_text/et/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.est.txt: 7589bf88d41cb692fd2903e39f4a7c858cf61c8718238e2b02b5d6948d3ad879

- folder: public_text/et/UD_Estonian-EDT
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Estonian-EDT/be5459fbb6edc1523a6f2e4a56df134b4fbbc3a6/
  layout: conllu
  sha256:
    et_edt-ud-dev.conllu: 0cce9f5afe1332116c3efd935bd155ac623f2bb20f028a1198f23a5661405fd4
    et_edt-ud-test.conllu: 153ebbd97194ac1df47a57b1e16f2146232aecefd25a02bcf3d98c07dbd913fd

- folder: public_text/fi/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.fin.txt: 81582e84f53af18841fa9e36c22e9b47178aab5014ee063aa755594674e05195

- folder: public_text/fi/turku-ner-corpus
  url: https://raw.githubusercontent.com/TurkuNLP/turku-ner-corpus/41856819d45580f1c4ce7100e75ea6b859fb75dc/data/conll/
  layout: tokens
  sha256:
    dev.tsv: 53c74ef4185eaa45b403c1265a199bd64a6629098769d0935fb23c60403ffc0c
    test.tsv: b8940ba922bcd67809e862df611d5fb17f462d7c65d0ac60a15b09ad12bb704a
    train.tsv: e271a8d926126ed908ffd4ff01819aa3271dd314e80a9ec7dbd03ab669daa66f

- folder: public_text/he/OPUS-MT-testsets
  url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  layout: lines
  sha256:
    heb_Hebr.devtest: 78e8786afa6dbd3a207bca7b8274d8efc1ed9e513a0c5dd7f471ee6119d34423

- folder: public_text/he/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.heb.txt: 3b8cc2c45ab00c3514a9a227910f16e0f025023e7f340286f0e5f95a64e259a7

- folder: public_text/he/SVLM-Hebrew-Wikipedia-Corpus
  url: https://raw.githubusercontent.com/NLPH/SVLM-Hebrew-Wikipedia-Corpus/c4ad51168f734f12b3fe9176e5ec9f94babef0fc/
  layout: lines
  sha256:
    SVLM_Hebrew_Wikipedia_Corpus.txt: 860b2cf2efa84b0ed92a2f346a2d941c88510c0db13ac16fd73a8b4cb17d0baa

- folder: public_text/it/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/it/
  layout: tokens
  sha256:
    test.conllu: 7c178c31602b865d03aba50b9d097e66fd1b95f71766e9ad0947d4f0b906f600
    val.conllu: 344b95fab0a6ee56a68034a8333ec6162cbcfdb20e67a696c2e18c67855672ce

- folder: public_text/it/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.ita.txt: e568982e6249a11a7ada13d5b00fe65ca722479e0399a7a761a905f340dd04d2

- folder: public_text/ja/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.jpn.txt: 4debd275d04414b71c95bad5f68e7275174e32a4ed33ece1b9a43a227aea2fca

- folder: public_text/ja/JGLUE
  url: https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsquad-v1.3/
  layout: squad
  sha256:
    test-v1.3.json: 0078f3f2e1604a201700c24139e198344fa689e02282fc00adaa31687cce2aff
    valid-v1.3.json: fb0a57a35281ff03bbe7f0e878cff5b577985fbe6fcb242e7e8ddb63d1c0ab11

- folder: public_text/ko/OPUS-MT-testsets
  url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  layout: lines
  sha256:
    kor_Hang.devtest: 540972696230a56e888f1fbd04b7000135c436351f5e467f99ce67fdccd8df0f

- folder: public_text/ko/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.kor.txt: 2b50fa9a121b595ac7d3b9e98d901e72bafe68dcd945109ceb1fbbe782193638

- folder: public_text/ko/UD_Korean-GSD
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-GSD/95c092e9c9ae5cafd1710d293df1cb5a5146e326/
  layout: conllu
  sha256:
    ko_gsd-ud-dev.conllu: e5fb7a0fef26f7172751b2791112bbc9ae560940e4f1250b6a33f25716b5bbca
    ko_gsd-ud-test.conllu: 875b8cf2223767c44c641c63a87fe266725c3e5ff0d7080732f7d5ba98eb4a19
    ko_gsd-ud-train.conllu: 2ed449cf0a91283c526fab93e0cb89736eb4fecaa9d0ed7b45ecf4fb14e3faa0

- folder: public_text/ko/UD_Korean-Kaist
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-Kaist/ef244243b578e7cd0fb4fe45cd80b63de2a60e00/
  layout: conllu
  sha256:
    ko_kaist-ud-dev.conllu: a1ce2dceee65683c2df3b0cce96c83d01e5ff67756060b998fe01d8bc8ca4faa
    ko_kaist-ud-test.conllu: fd94dc89afb01d1f7f340a46d567e0f27ae6903a70d7b6f650b49f7427f83b97

- folder: public_text/ko/boddari
  url: https://raw.githubusercontent.com/yiunsr/boddari/9d21b9ef7e70afdd843acb4212ea8250b4c59745/boddari/txt/
  layout: lines
  sha256:
    wikinews.txt: fb32df4e8cbaf011edd913fe3895ccdc0d2daa8eb6f4fbe429be5bc886c32292

- folder: public_text/nb/OPUS-MT-testsets
  url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  layout: lines
  sha256:
    nob_Latn.devtest: d2a9788e646c9f7eb6ac11291500df82b98b7b427960abcc1d0509f71b33ea54

- folder: public_text/nb/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.nob.txt: 985a0d415478ddadca90a7d40416b907c7789bddbc9c16074702ddd03c59a498

- folder: public_text/nb/UD_Norwegian-Bokmaal
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Norwegian-Bokmaal/e83586ff8b324f147e767dccd7ed801b3666ca08/
  layout: conllu
  sha256:
    no_bokmaal-ud-dev.conllu: 1c803c3f90e510ce995c5f9108e240f283c34025333a61281cb90fdf2e82c83a
    no_bokmaal-ud-test.conllu: b45e4809d38ea560f0b164023b0f4c6d8f0d7731f66c4df129917bb06d1676f8

- folder: public_text/nb/NorQuAD
  url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/news/
  layout: squad
  name_at_url: answers_1.json
  sha256:
    news-answers_1.json: 9f637c45ebd133928cd48296ea9d6a8c3684a69a7419d5192f23bbf7239f7248

- folder: public_text/nb/NorQuAD
  url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/news/
  layout: squad
  name_at_url: answers_2.json
  sha256:
    news-answers_2.json: 075bab1707ddac24fa43326c374094862f2334c9c516891db03976a6b52829c3

- folder: public_text/nb/NorQuAD
  url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/wikipedia/
  layout: squad
  name_at_url: answers_1.json
  sha256:
    wikipedia-answers_1.json: 90526fc70e4068ed768fc7a530aeeb5b6f6beb63929ffd1361363a50cb409121

- folder: public_text/nb/NorQuAD
  url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/wikipedia/
  layout: squad
  name_at_url: answers_2.json
  sha256:
    wikipedia-answers_2.json: dc4d77591c51825813f0e67e810e6da656e31912b63d965283d8d8704295269a

- folder: public_text/nl/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/nl/
  layout: tokens
  sha256:
    test.conllu: e884472966f6bb6ad1c241ee3506f4db5ecc9116c265bf3421510a7fcfb613ea
    val.conllu: 9999ef4bd5bb0f9bb6a6a63527c9a0e67ee61b4bad69446215fd86db3e47c7d8

- folder: public_text/nl/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.nld.txt: dce60b592d410932cb369301d0506f1b3d0ae4f7bedf0369a3cdf870f462b4a5

- folder: public_text/ru/wikineural
  url: https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/ru/
  layout: tokens
  sha256:
    test.conllu: a71ae42533c536ec9eeeb8085a39d454a7502d3ad48b54e6b53e7057e8572745
    val.conllu: a398e8b0477457581c060a767d3423c3d18df30aab7de073de20fd918527ffc7

- folder: public_text/ru/OPUS-MT-testsets
  url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/
  layout: lines
  sha256:
    rus_Cyrl.devtest: cdc706ed862d1d35d8d67cfda0b396766646885434958b18291aa760ff1bb59e

- folder: public_text/ru/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.rus.txt: a7e3601298b0368659a5c006c52809cf6792e02eb94bde9b9693333278d85732

- folder: public_text/tr/NTREX
  url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/
  layout: lines
  sha256:
    newstest2019-ref.tur.txt: bd0c3978cb7d283ee5f8834d90a32fe2ffd0c71e4b133c677cff259d07a70ea9

- folder: public_text/tr/Turkish-Wiki-NER-Dataset
  url: https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/
  layout: tokens
  sha256:
    dev.conll: 30b0a4c7742977f28f16a1409a0ae45a95b3100ba0b7986fb53ce0be04b37bf5
    test.conll: d1abd618f844b07e39963c6804c5e36707ebe3d37ff4a9040c3c08e36d99d795
    train.conll: 9d2a0908be5882c7db199177131f77b74ad5a3e6f1cfdd99e20858b06658040f

- folder: public_text/trees/gum
  url: https://raw.githubusercontent.com/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/const/
  sha256:
    GUM_academic_art.ptb: 0779fb0fedc536b9119ce6148d4cdac3990b485430aee47eb5f675daf32a0262
    GUM_academic_census.ptb: f6a1d13e18bdc21686729f84ab99bd178eeb270e78671d38dcb1ff622149deb1
    GUM_academic_discrimination.ptb: 4ae6ee51339637e6ee0b28cc93b832738c424ea4a0626aeb0b75c3c9e67a2aa9
    GUM_academic_economics.ptb: 2bdefa993e2afd5f5c279664e55a102a6aa5cb8d613d39a9e4218571ad64d8d4
    GUM_academic_eegimaa.ptb: 2b346d0c412159e1ed8b0f37896dc04682db9e26401a662751f899b70f739e5b
    GUM_academic_enjambment.ptb: 2eb60c5b92f88fabef99545fee382dbd04868e07c47eb00a6156f7322cdcf9a1
    GUM_academic_epistemic.ptb: ca31aefe8ac79ce594656a5a5f6a35eb937a328a43fddb4f51d3f6c546899c5b
    GUM_academic_exposure.ptb: 54c65050de02241a682782c9895bced3b8e4bb6b63f06d9e9fd60f88a0996527
    GUM_academic_games.ptb: 4341d17371fe7e8aaa6904d4285f437d34bd5db7731960f8a06bb7a7f09eca94
    GUM_academic_huh.ptb: 1338c579ad981e9e00d31ec72afecf93a1f3fd52c641dbe872b861d6b7d8cbf1
    GUM_academic_implicature.ptb: 8cc3461ef3917b9fa4525cb00c38d90be70f2e076b478d94e943936dee9f25e8
    GUM_academic_librarians.ptb: c92a4d8cc82c71c4e0b1d6a3a052baab82280a84e82c05177ef3daceecf310a5
    GUM_academic_lighting.ptb: f1195e37e6ae7bab71d19d35a3f1c95931f00dab9bc6acb4892b76530990014e
    GUM_academic_mutation.ptb: 7cc2393db8cd4320a4fffb92fcbc256cfe32c56c7d7989e2e6588fa69941e1a6
    GUM_academic_replication.ptb: 6dfa0537c649f3224bf5cbdfeb55c12a7320721599ed88c95d49b17618722092
    GUM_academic_salinity.ptb: 7e1ac32cd51024e1e1e2541dde5b5c7dc8399b6906601e7282677353482f4414
    GUM_academic_theropod.ptb: cf6464a633880be8866d610401a0b76b0a20b43bd128b1ea38aeb9407dfb1c84
    GUM_academic_thrones.ptb: ee5e11113c6e119b95e9bae388c02cf3b3b14466eaa112d284b77dc31aa6b59d
    GUM_bio_bernoulli.ptb: 601827916cbc27a7b9d557cc4ba6ce4bcc0d400187616cfa422e4dd103dd18db
    GUM_bio_byron.ptb: 495f96507ec8d866f4adeef8841808f26d0ef4e914729441371e1008fa4a934e
    GUM_bio_chao.ptb: 9447dacb18958c6b5bee4c7499501465faeea070a8ba21ee9d0c82c41cfc57bb
    GUM_bio_dvorak.ptb: 807388f71fa64720018c06c7777891f2195f1a8e9b9d7bba002f2c8327f749de
    GUM_bio_emperor.ptb: a7b261bcc74ec6e0e3ebee1e4bd19efcd46e2b65f8878552f827f10062574f0f
    GUM_bio_enfant.ptb: 8ace11e579d8b61dbf2612434cce43fa72674ecc01124d848ea46fe49cef19d5
    GUM_bio_fillmore.ptb: 485bbd4e38ec61052240275479df044deb9ece4f3b3ae5f5a39c16feb6a98d69
    GUM_bio_galois.ptb: 1e14497ace077ea21e9ab4ada3cb17e068b884975a3a7d7665428adf5295ca8a
    GUM_bio_goode.ptb: ef222194d8a8f3d359cb54e5977898661987ddde7a1a011967029938cb6771a1
    GUM_bio_gordon.ptb: c3243ffe00e25df60d1b0af9dff3684178d03bba18272d90ebdd306f1b9ab9e5
    GUM_bio_hadid.ptb: c02887fd22a9039289cf763f6685d8f7ac99f2b1745164f51dc4e8f0d88d04a1
    GUM_bio_higuchi.ptb: fad299221e40e69c6cb492a4274ab0142b9c934a8715a099e67c6cc1ac7b5a9a
    GUM_bio_holt.ptb: 0ec3f1189b16b6af53777d587d507d25b7df218ea9ad4497066b62c3cdffe800
    GUM_bio_jerome.ptb: e23a40d9b760da9c4020aba65d4ff6ee4a66549c236806fe2e7fef71ea457092
    GUM_bio_jespersen.ptb: 759bdc1bfdd770a865d44c81b7f91167da67dcb2d80fe19c5080acea6355d3eb
    GUM_bio_marbles.ptb: 805135ada23048ba5ed596361c9b83ce688cfb98245fb6f0ee992a3ca694c802
    GUM_bio_moreau.ptb: 9db46738d5f3578008e8772d9740cbffe80960de73669ec86a3131bffb6b91f0
    GUM_bio_nida.ptb: 8cdb47e4a1f4ae35ece2c9161437bc382fd1dd66c215dcbcdae8aadfe823754b
    GUM_bio_padalecki.ptb: 099bdecb4048aab25621046ad0c6cebe283abd3617eff6eece1c03ba201d997b
    GUM_bio_theodorus.ptb: 40563cdba17651d9a3d16af019054c5d50fb0f07c1e3e957d1765c7006f4c6c3
    GUM_court_carpet.ptb: 9021c27e0c193905251d0eda24d35d6789a608e4b1e837cc36b1b77760081c3d
    GUM_court_equality.ptb: 2a35fea7f884a398e5f697ee9f3624958b80768e0bd404de84632a5fe4147276
    GUM_court_fire.ptb: 8903c718326aa447a781bf6e78386fc1e05cb5c0e793a319b6c43adf484f1259
    GUM_court_insanity.ptb: bb6723a9db44c6c90c621c2a1f3e8f80d7375644777ea113626e392a5e4e5af4
    GUM_court_loan.ptb: 98190b3647a3d4b3494fa8e26651885e14055dd6e2070af82ceb91c0b90619ea
    GUM_court_mitigation.ptb: 520b42da6eab41929e9c97e430429fa07e28c6e9d0108442f092ed391c01492d
    GUM_court_negligence.ptb: 630aacc67b50ddb556b8df361f40b2a8c18d9bdbf9cf65c3842fb8392ee1026b
    GUM_court_prince.ptb: 0c0a908a69d7a7e4f1434e23613ef07dd88d8878e9b0fdd36ab943b2d6c771d3
    GUM_court_property.ptb: 84bb80f0fecc34e133f11982e039a647b180d4290f71a34827aa710eaa4dbc2d
    GUM_essay_distraction.ptb: 98960511e474fc76aa3a482a6bfa24d8f216e567a5b170b914f4e86e68e64055
    GUM_essay_dividends.ptb: 3f7b6be061a03953795b884dab9f35f3e38216783b6d1440ed8ba6dd4f0c430d
    GUM_essay_evolved.ptb: 2d49ec628f775ae784f42f9ff8acaa54ab6c5e86fef0188dfa1deacbd9f5c6d6
    GUM_essay_fear.ptb: 1d6eae08261a15570c1c9becd9ef785732a7ec1c267a5bf1c27257cfc56911c0
    GUM_essay_food.ptb: eb37bc46fac5e338ed93f06c74ea2c687cb0809c360156ac132c3a8480dc0103
    GUM_essay_ghost.ptb: 71f3aade5453139f2d7ccbd5d014ce85b127304b2f71fe82244340a731926cf6
    GUM_essay_sexlife.ptb: 2691ca1495bb50c28ece27cd97d152217d86baba8bed959d58234d28ec08d1a1
    GUM_essay_system.ptb: 8a0a4679938b09961c306dd59cfb884dd943c0ee33b81f8c807a2083d63272f5
    GUM_essay_tools.ptb: 6e83ad5a0b50ed9e21f448972ef4b9bfc3339df8b1caadb8fd4ea103c01ce102
    GUM_fiction_beast.ptb: 517eada4704e1e4f541063a39207b04c5721aa8384b9ffb669370a255e270ad2
    GUM_fiction_claus.ptb: a1af5d76cb76af2a71f9abc11c3ce9a7a5932a90146e18d145e06c147c5e32e0
    GUM_fiction_error.ptb: 3fb1be13afe254acfd73db499ece8666e315dae964f041d908698c15da52ef98
    GUM_fiction_falling.ptb: fee8bce25ca715a23a6d928db277a72058a8e99bc8611c9076e868b5fb54e100
    GUM_fiction_frankenstein.ptb: 36263ffdc1b0d7ef07465f2dfaafd149f4e778339011527b2871dec2725d1d90
    GUM_fiction_garden.ptb: c72d76f77f6f5a634f98d046d337b77a8ba00d56891cf0131f87992a8771e3dc
    GUM_fiction_giants.ptb: 4185bf8aa7eb1c7a9b2b0b3c6cb5e7a9d7d84ec919f1863e47d09040074f618c
    GUM_fiction_honour.ptb: 9e1c1cef28dbec6ff78611362ef12d39b47ebdfb01f3a4ccfa18dc9e724f1bbb
    GUM_fiction_lunre.ptb: 183700add8f3b5ce87835ea534e990417fd8b2a396a571f390c0f25ffd805096
    GUM_fiction_moon.ptb: d9cf354889818af1edc4b25401f569cfea2d9a37871b68786449614adc1736d3
    GUM_fiction_oversite.ptb: 1ce757c73f32c7893ede34817ef1af67c6d1d4baa89a28a11dcfb3a1536c850a
    GUM_fiction_pag.ptb: 878a4bdf514cf19dc4cca26241f90ce27a957c626df78beaa96cebc60d2e8fdd
    GUM_fiction_pixies.ptb: 2cad1a85e636aa63130ae11550cd8b21e2a86213fa4b25331c94aaac2042b814
    GUM_fiction_rose.ptb: 3256c9eeef15f279230857e17c008fb7e3b8fe6724f5c2f876d91aa610daf465
    GUM_fiction_sneeze.ptb: 7643f29c17780ccee0963d979f6131e4618bff5836c5bda4040b036687436b12
    GUM_fiction_teeth.ptb: 1093ad90702589c877eec65329e7ff13aa98daa2841329ec10211abfa2eb3436
    GUM_fiction_time.ptb: 8e17b89a575deb8c530925efe510bb73d29de093c3b4629fcb04b59a3c9295e3
    GUM_fiction_veronique.ptb: f95a02da7d5aa06207602e50d0c07502d9d89b4a8215d2728449ecb355a384c4
    GUM_fiction_wedding.ptb: 014e6eb982508034e78bcd2ab4e53e6bfbbc7bbb8b77c2f791a5a7a2fc07e970
    GUM_interview_ants.ptb: bd3ad007ff7b2211e87cb80064f5ec5986525c0b3a34a2f7d9c2ed422830ac39
    GUM_interview_brotherhood.ptb: b8ae13e84291ccdb298ddc9aa34bb74af52987ece09fc9ae7810a6b082a2d7e0
    GUM_interview_chomsky.ptb: 65513a79092b2a5c589952a76fd8b8723741a43869f5d6a171682fb0da03df14
    GUM_interview_cocktail.ptb: 08164ea40aa15286914be61d8bd573dbe6fb0dcef294315cb4e6ebc9350ef015
    GUM_interview_cyclone.ptb: f5f0b70b0d47d6b0b62b892223f684047d01e8d4b7f4d014466fca747a906faa
    GUM_interview_daly.ptb: 6aa70fe22c1ec0e1851732579ca0fe40a79d3733f7ac288a2df308825679fc76
    GUM_interview_dungeon.ptb: c9d154982bf61fe399130c094cb01c89d8def4ee9ffed8f4e2297808feda06fb
    GUM_interview_gaming.ptb: 46f06969f1e0092402126d7118371b6fda93b4683d5fc49958c316fb5c3a39d2
    GUM_interview_herrick.ptb: 1a2d5e53bf42de650c6141110cf6742815088f67da648f5727de6142b15ca3ec
    GUM_interview_hill.ptb: 0fcb13f8f7d4881b1a8dabf733cec3fbe97ddef556cff72a95851e54d868802e
    GUM_interview_libertarian.ptb: 0b8055449c5c88421267ef3b01a6b57ae12579245456d06a46fd438f72bdd7d0
    GUM_interview_licen.ptb: 90e787899f9a8a94417dbd357be2d36bf89cdf138f3f85825a2fbc90eef3ec4f
    GUM_interview_mcguire.ptb: 850356076533b9f41948b70441d3720b769e6563dad69f19fbb75c1a2050d6b3
    GUM_interview_mckenzie.ptb: 1c69e15ca91359944fbb81768f7eda5596b1990ea5240bbf6d91da75f28470ba
    GUM_interview_messina.ptb: 1ca7da77c051dc7f85e2cf04f39a632771b79d15661d834f5c7070a4612efcb0
    GUM_interview_onion.ptb: 0223098e0f692ef94a87dd2ad0a52117b38cbe7c5f1e273c351bc12aac7be46e
    GUM_interview_peres.ptb: 42c6531e0cd7d3a9587a3268667d7290c74717bfac73679f83fd7aa3b779cd5b
    GUM_interview_shalev.ptb: 8f6a7e5bca58ef642fc67c30aab475368194d24575e0eb1cc205d68fb8dfcd3f
    GUM_interview_stardust.ptb: 66abaf13ecc9923be84211788dcf62597df2bb8ea72de45bb3b3acc18f801041
    GUM_letter_arendt.ptb: 8dbe2b097a5d0eabb94c9012f924ac711bb1aaa6b8b6538dd27a0e474a2b22d3
    GUM_letter_attorney.ptb: 040f549e1ed329188930357db4468efc56420fe19dd0aa557720a6274ec019ad
    GUM_letter_conference.ptb: 281edb0969fadf78f266cb993f3e072cc21ff2a3f10c56d122340ca5b46990d8
    GUM_letter_flood.ptb: 53f4bf2ea1ede1536e4ca78c2ced60d661b00904c1b312fe0e9303c37e01429a
    GUM_letter_gorbachev.ptb: d2532782dcc9a30f03942b212691846edc267901326de548e64e2b0939bc099e
    GUM_letter_mandela.ptb: 50a58cc71a2294297953f19fee0b14921fbcd2c4c15ecac93a15970ff9da07d6
    GUM_letter_marcie.ptb: 4f305a0c6c9664f4e5864f6c0a1776e5c1ac77270b047314c91c6fd2b59603f6
    GUM_letter_marcie2.ptb: 4873e2c7b8af5f8a04c09d8e2881c0a097561b0731059aab872c9261a72fac0b
    GUM_letter_marcie3.ptb: 3e1e6c7f65712ef7df91b830cc7aacdb3890e7478b9fbd2a8b136a1aebef1ca5
    GUM_letter_roomers.ptb: b9a5f838f785d5ed1692c58e2953f4feb254c7e4859d8fd052c88c4ef6254e9e
    GUM_letter_wiki.ptb: 9e6336c4cc54b39bf196cc4be8d2fe073f7b64282e5f438043849a536f359586
    GUM_letter_zora.ptb: 8ed1c57cd481fc7e94ea35411b0d7d4bc0b851b21ff9aae58dbbd77c668cb09e
    GUM_news_afghan.ptb: 1fd9fda5417f7c1996757c76c5fec81dcf264c210691f39415c9b2a03ec0d417
    GUM_news_asylum.ptb: 43f5a89d6f65e7eb25df3c730e5b756e2b8edfdadaa05635bbcb6296d1e84e65
    GUM_news_clock.ptb: cb8b7c6292b942b0cf9562b5add88c4d8aed30529a87f0ff84221960146c8228
    GUM_news_crane.ptb: 44266e457b0f81486090c5c84a92b7fc0bfd2c4465eb7fc9106b577e78e90f49
    GUM_news_defector.ptb: 27e759184d9b8d68c667a593398a508462394e9d3e9e903e0245115f47ca0946
    GUM_news_election.ptb: bea3799392c5ab3057eb128132e35ff4a8050b7b6d56286307ea9478ad03cb40
    GUM_news_expo.ptb: 41d9a581ee745454673813ab50626b3d01051fb2d27b3d8ad8e28d08fde6374f
    GUM_news_flag.ptb: a758ef4795ad23e96a7054abc0b93b0addf7cc7abc335dcb5be97e44bbc474ea
    GUM_news_hackers.ptb: e6d3fa14f4b94692c2c86ec9f370389b2bec92f4b5629759df36ce96c99863e0
    GUM_news_homeopathic.ptb: 22353deb164bd060b9fdbc9e52d92c6bd2e92d720d4bb58e6c3dfea907a599b8
    GUM_news_ie9.ptb: 80fc69384d6fcf95157d19d538afa526f4045bed656f1d01a77028819f42f9f5
    GUM_news_imprisoned.ptb: ced639cd621048eab41e9342ddb6cd088bbb892f2e87ac36ec3161a7f56bb0a3
    GUM_news_iodine.ptb: bffd985e9d6fd3b053d788f3869019d644a82cf7b9425707158be12ecffac3fc
    GUM_news_korea.ptb: fea233930c1a524eb6692e61d9c219b999a00e0806efe0d4792b64f944317e32
    GUM_news_lanterns.ptb: 051ffaa92711757b1958d291e539c4ce584deaa24865b46666c3e6e57c883144
    GUM_news_nasa.ptb: f3cb75cfd0218cf7f8e989c154299d3040a0e0cb13dfd1960c0397827cbf945d
    GUM_news_questionnaire.ptb: 92f3cce7089dce7fb6ffcf994f4a1fca3490d2ea4b38fbb97ec153c5723f8985
    GUM_news_sensitive.ptb: 35c23d9ca7705cbf4a34101f011eeead9e4e2d01b7e01b8c23bbee5eeefcaa61
    GUM_news_soccer.ptb: 547c6a8065d9bef6b1b9059508f94b63e572503f8c05b6d7ec71a742a78e2fe5
    GUM_news_stampede.ptb: 3e3f1f61031df29bde77fb88ed994c9235a00edacafd42ec0660d6b62f2b7153
    GUM_news_taxes.ptb: 0352b3e5fcdf74004b5be83cdebaf2e06bcf873ec8425789459911cf01d0af00
    GUM_news_warhol.ptb: 79cb167f41ec4e828929d56021d32ecf3cf923becffc36cd7910f823631a4901
    GUM_news_warming.ptb: 99269c13acd934c59e63d566ab126d9b4c8c84f31999cf28048d4496929afb6b
    GUM_news_worship.ptb: 2ca38caa85d90ed6d9895059b4485850384c2320540870d4dc978c6df7fbb838
    GUM_voyage_athens.ptb: 695c09982bce71d15faa2d90130e6453493f127119788b240f0926c251a6c23b
    GUM_voyage_chatham.ptb: 1e834bce8ad24a3bad0d5816eb16de231c41816ac4fb4062f12e2befcf21c7d0
    GUM_voyage_cleveland.ptb: a7edc5d21c34f78f90f73df2f262a5a45a0450021d9dc24bf9c20aa4adbf05d4
    GUM_voyage_coron.ptb: 455b165226b1a74714bb49a8836acac133af85157b8a266ee8ec7c2f1e00fcfd
    GUM_voyage_cuba.ptb: db94aa215eea7c00022d6d89d0a67bdf1e68b7a627c901dc513d0a30a216274d
    GUM_voyage_fortlee.ptb: 3647d918834a86b96ec6b8738ec44fb92386c74727865ad3d910f649be36d232
    GUM_voyage_guadeloupe.ptb: f80e1facee15a3bcd997144d3b940dad7cb300eaaa7234e15ffdf4d0f8be947c
    GUM_voyage_isfahan.ptb: a2b75e2b0d0f24b620ba417ae71ff36b6254c8c7e6e4ce44c37b6873522cc431
    GUM_voyage_lodz.ptb: ca8557850323a5cb30a071f393cb0d45ef76338e0900cf8ad2e9cfe09031d6d8
    GUM_voyage_merida.ptb: 9bedfeaa654ce294607b53eca2e603721e72f76e8e09e5a37cea99298909fa3c
    GUM_voyage_oakland.ptb: 2e56cc2ff59264c6a4eea19d3a9b7a0a81fda0aef61889ac83b6bd0a9dec6257
    GUM_voyage_phoenix.ptb: 5f16e10646d22ae525fed807debeb83845d54f886b4c49ebfd7924eee4164412
    GUM_voyage_socotra.ptb: 31eb9fa212a95c90708982a147f0013ebab33a2013f557a4a1071ead86d2a2ab
    GUM_voyage_sydfynske.ptb: 7634f21868315c794620760ba40c4a5afdc87851820f87fad5c5733e439c8444
    GUM_voyage_thailand.ptb: 45547bf65ef20f03e50c9b4bde06d24f99c097a6e717e62898b0b91e6050ac0a
    GUM_voyage_tulsa.ptb: f200c79f9075abf679f3d29aa87e8936e5c7681eebbbf1f1c70f808d0f742400
    GUM_voyage_vavau.ptb: ee74dfd1f06ab5a4ee14ce8a01156aab518d3b5b0eab930435d6daa5f7197eb5
    GUM_voyage_york.ptb: 737b22e859fc743796c7b688209da6a6ebc03dbf96575c3b7a07146b0d1af8f3
    GUM_whow_arrogant.ptb: c6b97b78fa5c58956c0e5c88a54a5084af793fe5ac883df8128ed5adaa044536
    GUM_whow_ballet.ptb: fb1d4b20abf73d95d4cde10690966e193abb5a4f7231bfe46ddb22e465213076
    GUM_whow_basil.ptb: 4b2d02cf3f1570767edcecdd7b916769b649ce48f35d087b02ea7a151eb0aa8c
    GUM_whow_cactus.ptb: 128c0bd5203186e92e6b865275e2c5d4d2d127b7614efdef7991afd9b5e02771
    GUM_whow_chicken.ptb: 1ba2777adff0db4e229cf20aa1d082c0eb659b12b80a1871f990d262c9c98969
    GUM_whow_cupcakes.ptb: 4c0b5a7e6504626de99887f973d4f13d84cdad0d8c3b56eca401ddcc965f5449
    GUM_whow_elevator.ptb: 983a1e9653bc3d7701f81b85d2572948a72c4bee828dc2f10e348a426a2113a6
    GUM_whow_flirt.ptb: 3ab168e2ff1f3a2e47a025ca7ae2f0ca99a6faa637e8d300380fe70e8721ff90
    GUM_whow_glowstick.ptb: 4a66ac87f9eb35c38f2999887eddc734eef3f7c8927772a6754d3d12b6a09a24
    GUM_whow_joke.ptb: 8f0a509738d182b437d42db014d5f358c243ad7f8127b1281796423b43bfaff0
    GUM_whow_languages.ptb: 1e37966c53acdf08e05f72f645ff6e85c7439faa9ded2901788d530672b0ea34
    GUM_whow_mice.ptb: d2d4f36e6d16c70968e48c6d43517953e5c243826b3bef5008ef2dedd2395201
    GUM_whow_overalls.ptb: 5d8dbfe2bd5115f7223968595b8f752b6cc7ff46c8d4b7ccfaf9a38fee1b0357
    GUM_whow_packing.ptb: 6e55094288fbf69817e0d41a975e5836b14ec12d96d49c9342793f46f7df9fed
    GUM_whow_parachute.ptb: ba4bbce9c122226e8df4db5a4f1e236f501dcd075605923b96fc5dcdfc0adf9e
    GUM_whow_procrastinating.ptb: 46aae4aef714105d553815d0dc339f8eab693e9e943510c057249c6a9c61729e
    GUM_whow_quidditch.ptb: 99e3d5fe4d8452da64b012ac2ba14119a14371684726954ce9fadb1bcdff62f6
    GUM_whow_quinoa.ptb: 4c378a18b1caba030179c7d53d4a5f411cdfadee2ac165ccbf9a5cb1eb20a1c8
    GUM_whow_skittles.ptb: 0ff1fe93c54e2cf0932e891dd0e6eee08f77ef70d03adddd1990cb645f28392a
