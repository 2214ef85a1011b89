use blindpair_formats::language_tag;

use crate::reading::{assert_refused, read};

#[test]
fn a_language_has_one_tag() {
    let spellings = [
        ("NB", "nb"),
        ("nob", "nb"),
        ("Bokmål", "nb"),
        ("nn_NO", "nn"),
        ("ukr", "uk"),
        ("PT-br", "pt-BR"),
        ("zh_hant", "zh-Hant"),
    ];
    for (given, tag) in spellings {
        assert_eq!(language_tag(given).as_deref(), Ok(tag));
    }
    assert!(language_tag("Klingon").is_err());
}

fn score(value: &str) -> String {
    format!("article_id,system,metric,value\n1,t5,m,\"{value}\"")
}

#[test]
fn numbers_are_read_as_people_write_them() {
    for (text, value) in [
        ("0,125", 0.125),
        ("1,5", 1.5),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("−2", -2.0),
        ("33.3 %", 0.333),
        ("1E-3", 0.001),
    ] {
        assert_eq!(read("s.csv", score(text)).scores[0].value, value, "{text}");
    }
    assert_refused("s.csv", score("1,234"), r#"s.csv, row 2: the value "1,234" could have a decimal comma"#);
    assert_refused("s.csv", score("inf"), r#"s.csv, row 2: the value "inf" is not a number"#);
}

#[test]
fn an_id_is_the_same_as_a_float_and_a_name_holds_no_control_character() {
    let scores = read("s.csv", "article_id,system,bleu\n7.0,gpt\u{a0}4.0,1").scores;
    assert_eq!((scores[0].article_id.as_str(), scores[0].system.as_str()), ("7", "gpt 4.0"));
    assert_refused(
        "s.csv",
        "article_id,system,bleu\n7,\u{1b}[32mt5,1",
        r#"s.csv, row 2: the system "\u{1b}[32mt5" holds a control"#,
    );
}

fn vote(time: &str) -> String {
    format!("left,right,winner,voted_at\np,q,left,\"{time}\"")
}

#[test]
fn times_are_read_unless_they_are_ambiguous() {
    let times = [
        "2026-03-22T11:15:00+01:00",
        "2026-03-22 10:15",
        "22.03.2026 10:15:00",
        "3/22/2026 10:15 AM",
        "1774174500",
        "1774174500000",
    ];
    for time in times {
        assert_eq!(
            read("v.csv", vote(time)).votes[0].voted_at,
            Some("2026-03-22T10:15:00Z".parse().unwrap()),
            "{time}"
        );
    }
    assert_refused(
        "v.csv",
        vote("01/02/2026"),
        r#"v.csv, row 2: the time "01/02/2026" could have the day or the month"#,
    );
}
