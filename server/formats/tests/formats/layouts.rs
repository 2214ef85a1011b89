//! A corpus goes out in the layout in which it came.

use blindpair_domain::tables::{ExportedArticle, ExportedSummary, ImportOptions, SummaryEntry};
use blindpair_domain::{Kind, SummaryId};
use blindpair_formats::{Plan, TableWriter, layout};

use crate::reading::{file, read};

/// Reads a file of one article and writes it again, with its summaries changed.
fn rewritten(name: &str, content: &str, change: impl Fn(&mut Vec<SummaryEntry>)) -> Option<String> {
    let layout =
        Plan::new(vec![file(name, content)], &ImportOptions::default()).unwrap().files().remove(0).layout.unwrap();
    let mut read = read(name, content);
    change(&mut read.summaries);
    let exported = |SummaryEntry { system, kind, prompt, language, text, withheld, generation, .. }| ExportedSummary {
        id: SummaryId(1),
        system,
        kind: kind.unwrap_or(Kind::Model),
        prompt,
        language,
        text,
        withheld,
        generation,
    };
    let (entry, summaries) = (read.articles.remove(0), read.summaries.into_iter().map(exported).collect());
    let article = ExportedArticle {
        id: entry.id,
        language: entry.language,
        title: entry.title,
        url: entry.url,
        text: entry.text,
        summaries,
    };
    let mut out = Vec::new();
    let columns = Vec::from_iter(layout.columns.iter().map(|(name, _)| name.as_str()));
    let mut writer = TableWriter::new(layout.syntax, &columns, &mut out).unwrap();
    layout::rows(&layout, &article)?.iter().for_each(|row| writer.row(row).unwrap());
    writer.finish().unwrap();
    Some(String::from_utf8(out).unwrap())
}

const XL_SUM: &str = "{\"id\":\"1\",\"url\":\"u\",\"title\":\"Т\",\"summary\":\"Стисло.\",\"text\":\"Текст.\"}\n";

#[test]
fn an_unfiltered_file_is_written_as_it_was() {
    let norsumm = "[{\"id\":\"a\",\"article\":\"A\",\"summaries_nb\":[{\"summary1\":\"B\"}],\"summaries_nn\":[{\"summary2\":\"C\"}]}\n]\n";
    for (name, content) in [
        ("a.jsonl", XL_SUM),
        ("a.json", norsumm),
        ("a.csv", "\u{feff}Document;Highlights;Output\nA;B;C\n"),
        ("a.tsv", "\u{feff}id\ttext\tmodel\tprediction\treference\n1\tA\tp\tB\tR\n"),
    ] {
        assert_eq!(rewritten(name, content, |_| {}).as_deref(), Some(content));
    }
}

#[test]
fn a_dropped_summary_leaves_its_cell_empty() {
    let written = rewritten("a.csv", "text,reference,output\nA,B,C", |summaries| drop(summaries.remove(0)));
    assert_eq!(written.unwrap(), "\u{feff}text,reference,output\nA,,C\n");
}

#[test]
fn a_layout_with_no_place_for_a_summary_is_not_used() {
    assert_eq!(rewritten("a.jsonl", XL_SUM, |summaries| summaries[0].system = "mt5".into()), None);
}
