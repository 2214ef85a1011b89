use blindpair_metrics::rouge::{Options, Rouge};
use blindpair_metrics::{sentences, words};

/// The sentences, joined by spaces, must come apart as they were.
#[track_caller]
fn assert_splits(language: &str, expected: &[&str]) {
    assert_eq!(sentences(&expected.join(" "), language), expected);
}

#[test]
fn norwegian_abbreviations_and_ordinals_end_no_sentence() {
    let expected = [
        "Hallen koster 240 mill. kroner, dvs. ca. 3,5 prosent mer.",
        "Den åpner 17. mai kl. 12.30 i St. Olavs gate nr. 4.",
        "Flere kommer, bl.a. Kari K. Lunde og f.eks. Ås skole.",
        "De selger pølser, is osv.",
        "Sist var i 2019.",
        "Billetten koster kr. 50.",
        "Åtte barn sa ja!",
    ];
    for language in ["nb", "nn-NO", "und"] {
        assert_splits(language, &expected);
    }
}

#[test]
fn ukrainian_abbreviations_and_initials_end_no_sentence() {
    assert_splits(
        "uk",
        &[
            "У м. Київ на вул. Шевченка відкрили музей ім. Т. Г. Шевченка.",
            "Це коштувало 3 млн грн.",
            "Роботи почали у 2020 р. і скінчили вчасно.",
            "Висота вежі 30 м.",
            "Її видно здалеку.",
        ],
    );
}

#[test]
fn english_titles_end_no_sentence() {
    assert_splits("en-GB", &["Dr. Lee met Mr. J. Smith at the U.S. embassy.", "It cost $3.5m.", "Nobody paid."]);
}

#[test]
fn a_quotation_stays_in_its_sentence() {
    assert_splits("nb", &["«Kommer du?» spurte hun.", "Han svarte: «Nei. Ikke i dag.»", "Så gikk han."]);
    assert_splits("uk", &["«Чи це правда?» — спитав він.", "Ніхто не знав."]);
}

#[test]
fn list_items_and_headlines_are_sentences() {
    let text = "Ny hall | Vedtaket\n- Første punkt\n• Andre punkt,\nsom er brutt\n\n2. Tredje punkt.\n17. mai er fri\n-5 grader";
    let expected = [
        "Ny hall",
        "Vedtaket",
        "Første punkt",
        "Andre punkt,\nsom er brutt",
        "Tredje punkt.",
        "17. mai er fri",
        "-5 grader",
    ];
    assert_eq!(sentences(text, "nb"), expected);
    assert_eq!(sentences(" \n - \n...", "nb"), [""; 0]);
}

#[test]
fn a_text_in_small_letters_still_has_sentences() {
    assert_splits("und", &["hallen åpner 17. mai.", "alle kommer."]);
}

#[test]
fn words_are_normalised_in_every_script() {
    assert_eq!(words("FÅR fa\u{30a}r, før. Svømme\u{ad}hall «3,5»"), ["får", "får", "før", "svømmehall", "3,5"]);
    assert_eq!(words("П’ять пʼять п'ять Ґанок"), ["п'ять", "п'ять", "п'ять", "ґанок"]);
    assert_eq!(words("北京下雨。"), ["北", "京", "下", "雨"]);
    assert_eq!(words("ฝนตก").len(), 4);
}

#[test]
fn stemming_joins_inflections() {
    let cases = [
        ("nb", "bilene hallen kommunens", "biler haller kommune"),
        ("en", "cities voted running", "city votes runs"),
        ("uk", "новими школами будуються міста", "нова школа будується містом"),
    ];
    for (language, inflected, other) in cases {
        for (stem, expected) in [(false, 0.0), (true, 1.0)] {
            let mut rouge = Rouge::new(Options { stem, noreval: false });
            let [candidate, reference] = [inflected, other].map(|text| rouge.prepare(text, language));
            assert_eq!(rouge.score(&candidate, &reference).rouge1, expected, "{inflected}");
        }
    }
}
