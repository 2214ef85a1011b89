//! Files as people and their tools save them.

use blindpair_domain::Kind;
use blindpair_domain::tables::ImportOptions;
use rust_xlsxwriter::Workbook;

use crate::reading::{assert_refused, file, problems, read, read_with};

const HEADER: &str = "article_id,article,system,kind,summary\n";
pub const CLEAN: &str = "article_id,article,system,kind,summary,language
7,Ferja går på tirsdag.,Åse,human,\"Ferja går, sier \"\"hun\"\".\nPå tirsdag.\",nb
7,Ferja går på tirsdag.,t5,model,Båt,nb
";
const FIRST_SUMMARY: &str = "Ferja går, sier \"hun\".\nPå tirsdag.";

#[test]
fn the_clean_file_is_read_exactly() {
    let read = read("a.csv", CLEAN);
    assert_eq!(read.written(), [("Åse", Some(Kind::Human), FIRST_SUMMARY), ("t5", Some(Kind::Model), "Båt")]);
    assert_eq!((read.articles[0].id.as_str(), read.articles[0].text.as_str()), ("7", "Ferja går på tirsdag."));
}

#[test]
fn each_way_of_saving_gives_the_same_entries() {
    let separated = |separator| CLEAN.replace(", ", "¤").replace(',', separator).replace('¤', ", ");
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [(&str, Vec<u8>); 13] = [
        ("semicolons.csv", separated(";").into()),
        ("tabs.tsv", separated("\t").into()),
        ("excel.txt", utf16(separated("\t").replace('\n', "\r\n"))),
        ("mark.csv", format!("\u{feff}{CLEAN}").into()),
        ("mac.csv", CLEAN.replace('\n', "\r").into()),
        ("title.csv", format!("Pilot; autumn\n\nWritten by,Åse\n{CLEAN}").into()),
        ("hint.csv", format!("sep=;\n{}", separated(";")).into()),
        ("empty rows.csv", CLEAN.replace("nb\n", "nb\n\n,,,,,\n").into()),
        ("spaces.csv", separated(" , ").into()),
        ("decomposed.csv", CLEAN.replace('å', "a\u{30a}").replace('Å', "A\u{30a}").into()),
        (
            "case.csv",
            CLEAN.replace("article_id", "Article ID").replace("human", "HUMAN").replace("nb", "Bokmål").into(),
        ),
        ("unended.csv", CLEAN.trim_end().into()),
        ("book.xlsx", workbook()),
    ];
    for (name, content) in variants {
        assert_eq!(read(name, content), read("a.csv", CLEAN), "{name}");
    }
}

/// With a cover sheet, a title, and ids stored as numbers.
pub fn workbook() -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "About this file").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "Pilot").unwrap();
    sheet.write_row(2, 1, CLEAN.lines().next().unwrap().split(',')).unwrap();
    sheet.write_column(3, 1, [7, 7]).unwrap();
    sheet.write_row(3, 2, ["Ferja går på tirsdag.", "Åse", "human", FIRST_SUMMARY, "nb"]).unwrap();
    sheet.write_row(4, 2, ["Ferja går på tirsdag.", "t5", "model", "Båt", "nb"]).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn each_json_layout_gives_the_same_entries() {
    let (a, b) = (r#"{"id": 1, "text": "A", "reference": "x"}"#, r#"{"id": 2, "text": "B", "reference": "y"}"#);
    let expected = read("a.csv", "id,text,reference\n1,A,x\n2,B,y");
    for json in [
        format!("{a}\r\n\r\n{b}"),
        format!("\u{feff} [{a},\n{b}]"),
        format!(r#"{{"version": 3, "data": [{a}, {b}]}}"#),
        format!(r#"{{"1": {a}, "2": {b}}}"#),
        r#"{"id": {"0": 1.0, "1": 2.0}, "text": {"0": "A", "1": "B"}, "reference": {"0": "x", "1": "y"}}"#.into(),
    ] {
        assert_eq!(read("download", &json), expected, "{json}");
    }
}

#[test]
fn a_key_that_first_comes_late_is_read() {
    let mut lines = "{\"id\": 1, \"text\": \"A\", \"reference\": \"x\"}\n".repeat(500);
    lines.push_str(r#"{"id": 2, "text": "B", "reference": "y", "language": "NN"}"#);
    assert_eq!(read("a.jsonl", lines).summaries[500].language, "nn");
}

#[test]
fn a_legacy_code_page_is_refused_until_it_is_named() {
    let bytes = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    let problem = &problems("a.csv", &bytes)[0];
    assert!(problem.starts_with("a.csv, row 2: this is not UTF-8") && problem.contains("--encoding"), "{problem}");
    let options = ImportOptions { encoding: Some("latin1".into()), ..Default::default() };
    assert_eq!(read_with(vec![file("a.csv", &bytes)], &options), read("a.csv", CLEAN));
    for json in [&b"[{\"text\": \"g\xe5r\"}]"[..], b"{\"text\": \"g\xe5r\"}\n{}"] {
        assert!(problems("a.json", json)[0].contains("--encoding"));
    }
}

#[test]
fn every_problem_is_reported_with_the_row_that_a_spreadsheet_shows() {
    let rows =
        "1,\"A\nB\",x,humna,S\n\n,A,,human,S\n2,g\u{fffd}r,x,human,S\n3,A,x,human,S\0\n4,A,x,model,S, and more\n5,A";
    let expected = [
        r#"a.csv, row 2: the kind "humna" is neither "human" nor "model""#,
        "a.csv, row 4: the article_id is missing",
        "a.csv, row 4: the system is missing",
        "a.csv, row 5: the article has a broken character",
        "a.csv, row 6: the summary holds a NUL",
        r#"a.csv, row 7: the cell "and more" is past the last column"#,
        "a.csv, row 8: it ends after 2 of the 5 columns",
    ];
    let problems = problems("a.csv", format!("{HEADER}{rows}"));
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    problems.iter().zip(expected).for_each(|(problem, start)| assert!(problem.starts_with(start), "{problem}"));
}

#[test]
fn a_missing_quotation_mark_swallows_no_rows() {
    let open = format!("{HEADER}1,A,x,human,S\n2,B,x,human,\"S\n3,C,x,human,");
    assert_refused("a.csv", format!("{open}S"), "a.csv, row 3: a cell opens with a quotation mark");
    assert_refused("a.csv", format!("{open}\"S\""), "a.csv, row 3: a cell goes on after its closing");
}

#[test]
fn unquoted_tsv_keeps_its_quotation_marks() {
    let read = read("a.tsv", "text\treference\n\"No,\" she said.\t\"No\n");
    assert_eq!((read.articles[0].text.as_str(), read.summaries[0].text.as_str()), ("\"No,\" she said.", "\"No"));
}

#[test]
fn what_is_not_a_table_is_named_for_what_it_is() {
    assert_refused("a.csv", "", "a.csv: the file is empty");
    assert_refused("a.gz", b"\x1f\x8b\x08", "a.gz: this file is compressed");
    assert_refused("a.xlsx", b"PK\x03\x04", "a.xlsx: this is not a whole xlsx workbook");
    assert_refused("a.json", r#"[{"text": "A"}, {"te"#, "a.json, item 2: this is not valid JSON");
    assert_refused(
        "a.csv",
        "tekst,ingress\nA,B",
        "a.csv: read as a table of summaries, it has no column for the article.",
    );
    assert_refused("a.csv", "text,Text,reference\nA,B,C", "a.csv: more than one column holds the article");
}
