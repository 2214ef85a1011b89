use blindpair_domain::presentation::{paragraphs, present_summary, shown_characters};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[test]
fn every_layout_of_the_same_sentences_is_shown_alike() {
    for layout in [
        "Ny bru til øya. Åpner i mai. Prisen er ukjent",
        "Ny bru til øya. \n\n Åpner i mai. \n\n Prisen er ukjent",
        "Ny bru til øya | Åpner i mai. | Prisen er ukjent |",
        "- Ny bru til øya\r\n- Åpner i mai\r\n- Prisen er ukjent\r\n",
        "• Ny bru til øya.\n* Åpner i mai.\n---\n–Prisen er ukjent",
        "1. Ny bru til øya\n2. Åpner i mai\n3) Prisen er ukjent",
        "  Ny bru\ntil\tøya.\u{2028}Åpner\u{a0}i mai.  Prisen er\nukjent",
    ] {
        assert_eq!(present_summary(layout, "nb"), "Ny bru til øya. Åpner i mai. Prisen er ukjent", "{layout:?}");
    }
}

#[test]
fn dates_and_minus_signs_are_not_list_markers() {
    assert_eq!(
        present_summary("17. mai blir kald.\n18. mai også.\n-5 grader.", "nb"),
        "17. mai blir kald. 18. mai også. -5 grader."
    );
}

#[test]
fn quotation_marks_follow_the_language() {
    for quoted in ["Han sa “nei” og („ja“).", "Han sa \"nei\" og (\"ja\").", "Han sa «nei» og (”ja”)."] {
        assert_eq!(present_summary(quoted, "nn"), "Han sa «nei» og («ja»).");
        assert_eq!(present_summary(quoted, "en"), "Han sa “nei” og (“ja”).");
    }
    assert_eq!(present_summary("Hun sa: «Nei.»\nSå gikk hun.", "nb"), "Hun sa: «Nei.» Så gikk hun.");
}

#[test]
fn an_output_without_a_letter_or_digit_is_empty() {
    for empty in ["", " \n\t", " | ", "- \n- ", "..."] {
        assert_eq!(shown_characters(empty), 0, "{empty:?}");
    }
    assert_eq!(shown_characters(" Блакитне\n"), 8);
}

#[test]
fn words_are_never_changed_and_no_layout_survives() {
    let pieces =
        ["ord", "Åse", "слово", "x1", " ", " ", "\n", " | ", "|", "- ", "•", ".", "\"", "«", "?", "\t", "\r\n", "**"];
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
    };
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..5000 {
        let text: String = (0..rng.random_range(0..20)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        let shown = present_summary(&text, "nb");
        assert_eq!(words(&shown), words(&text), "{text:?}");
        assert!(!shown.contains(['\n', '\r', '\t', '|']) && !shown.contains("  ") && shown.trim() == shown, "{text:?}");
    }
}

#[test]
fn an_article_breaks_at_lines_and_at_headline_bars() {
    assert_eq!(
        paragraphs("Tittel | Første avsnitt.\n\nA|B er et navn. "),
        ["Tittel", "Første avsnitt.", "A|B er et navn."]
    );
}
