use std::io::{Cursor, Read, Write};

use blindpair_domain::tables::ImportOptions;
use blindpair_formats::{Input, MAX_FILE_BYTES};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::reading::{assert_refused, read_with};
use crate::saved::workbook;

#[test]
fn a_file_past_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    let read = read_with(vec![Input::file("a.csv", file.path().into())], &ImportOptions::default());
    assert_eq!(read.problems, ["a.csv: the file is over the limit of 1 GiB; split it"]);
}

#[test]
fn rows_texts_and_names_have_limits() {
    let long = "x".repeat(9 << 20);
    assert_refused("a.csv", format!("text,reference\n{long},y"), "a.csv, row 2: it is longer than the limit of 8 MiB");
    assert_refused("a.jsonl", format!(r#"{{"text": "{long}"}}"#), "a.jsonl, line 1: it is longer than the limit");
    assert_refused("a.json", format!(r#"[{{"text": "{long}"}}]"#), "a.json, item 1: it is longer than the limit");
    assert_refused("a.csv", format!("text,reference\n{},y", &long[..=1 << 20]), "a.csv, row 2: the article \"xxx");
    assert_refused("a.csv", format!("id,text\n{},y", &long[..301]), "a.csv, row 2: the article_id \"xxx");
}

#[test]
fn width_and_depth_have_limits() {
    assert_refused("a.csv", "a,".repeat(1001), "a.csv, row 1: there are more than 1000 columns");
    let keys: String = (0..1001).map(|key| format!("{{\"k{key}\": 1}}\n")).collect();
    assert_refused("a.jsonl", keys, "a.jsonl, line 1001: there are more than 1000 columns");
    assert_refused(
        "a.csv",
        format!("text,reference\nA,[{}]", "'x' ".repeat(1001)),
        "a.csv, row 2: a list in it has more than 1000",
    );
    assert_refused("a.json", "[".repeat(100_000), "a.json, item 1: this is not valid JSON: recursion limit");
}

/// The sample workbook, with each of its XML parts changed.
pub fn rewritten_workbook(mut change: impl FnMut(&str, Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(workbook())).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut part, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut content).unwrap();
        let name = part.name().unwrap().to_string();
        writer
            .start_file(&name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        writer.write_all(&change(&name, content)).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn replaced(from: &str, to: &str) -> Vec<u8> {
    rewritten_workbook(|_, xml| String::from_utf8(xml).unwrap().replace(from, to).into())
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let mut book = workbook();
    let directory = book.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    book[directory + 24..][..4].copy_from_slice(&(600u32 << 20).to_le_bytes());
    assert_refused("a.xlsx", book, "a.xlsx: unpacked, the workbook is over the limit of 512 MiB");
}

#[test]
fn a_far_cell_or_an_overstated_count_takes_no_memory() {
    assert_refused(
        "a.xlsx",
        replaced(r#"r="G5""#, r#"r="XFD1048576""#),
        "a.xlsx, row 1048576: there are more than 1000",
    );
    let read = read_with(
        vec![Input::bytes("a.xlsx", replaced(r#"uniqueCount=""#, r#"uniqueCount="9999999999"#))],
        &ImportOptions::default(),
    );
    assert_eq!(read.summaries.len(), 2, "{:?}", read.problems);
}
