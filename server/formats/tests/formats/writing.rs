use blindpair_domain::tables::Format;
use blindpair_formats::{Cell, TableWriter, WriteError};

use crate::reading::read;

const TEXTS: &[&str] =
    &["=1+1", "+47", "- Punkt", "@alle", "'=vaktet", "'Sitat'", "blåbær, «ґанок»", "<b>\"x\"</b>\n;", "_x000D_", "007"];

fn table(format: Format, texts: &[&str]) -> Result<Vec<u8>, WriteError> {
    let mut out = Vec::new();
    let mut writer = TableWriter::new(format, &["article_id", "article", "reference", "n"], &mut out)?;
    for &text in texts {
        writer.row(&[text.into(), text.into(), text.into(), Cell::Number(-1.5)])?;
    }
    writer.finish()?;
    Ok(out)
}

#[test]
fn every_text_comes_back_from_every_format() {
    for &format in Format::ALL {
        let read = read(&format!("a.{format}"), table(format, TEXTS).unwrap());
        assert_eq!(Vec::from_iter(read.summaries.iter().map(|summary| summary.text.as_str())), TEXTS, "{format}");
        assert_eq!(Vec::from_iter(read.articles.iter().map(|article| article.text.as_str())), TEXTS, "{format}");
        assert_eq!(read.articles[0].id, TEXTS[0], "{format}");
    }
}

#[test]
fn csv_is_marked_as_utf8_and_guards_texts_but_not_numbers() {
    let csv = String::from_utf8(table(Format::Csv, &["=A1", " -x", "\ty"]).unwrap()).unwrap();
    assert_eq!(
        csv,
        "\u{feff}article_id,article,reference,n\n'=A1,'=A1,'=A1,-1.5\n' -x,' -x,' -x,-1.5\n'\ty,'\ty,'\ty,-1.5\n"
    );
}

#[test]
fn xlsx_refuses_a_text_that_it_would_have_to_cut() {
    assert!(matches!(table(Format::Xlsx, &["a", &"x".repeat(32_768)]), Err(WriteError::PastExcelLimits { row: 3 })));
}
