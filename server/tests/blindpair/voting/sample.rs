//! An open study of invented texts, and an evaluator who votes in it through plain forms.

use crate::browser::{Browser, Page};
use crate::product::Product;

pub const VOTE_FORM: &str = "form:has([name=choice])";

/// A summaries table in which only the person's summaries say "utmerket".
pub fn table(articles: usize) -> String {
    let rows = (0..articles).map(|n| {
        format!(
            "n{n},Sak nummer {n} <i>&</i>,skribent,human,Et utmerket sammendrag av {n}.,nb\n\
                 n{n},Sak nummer {n} <i>&</i>,maskin,model,Et middels sammendrag av {n}.,nb\n"
        )
    });
    format!("article_id,article,system,kind,summary,language\n{}", String::from_iter(rows))
}

/// Opens the study `sample`, and returns the path of its link.
pub fn open_study(product: &Product, articles: usize, settings: &[&str]) -> String {
    product.write("sample.csv", table(articles));
    product.run(&["import", "sample", "sample.csv"]);
    product.run(&[&["settings", "sample"], settings].concat());
    reqwest::Url::parse(product.run(&["open", "sample"]).trim()).unwrap().path().to_owned()
}

pub async fn start(site: &str, link: &str) -> (Browser, Page) {
    let mut browser = Browser::new(site);
    let welcome = browser.get(link).await;
    let ballot = browser.submit(&welcome, "form[data-start]", &[]).await;
    (browser, ballot)
}

pub fn human_side(ballot: &Page) -> &'static str {
    if ballot.text("[data-side=a]").contains("utmerket") { "a" } else { "b" }
}

/// The named columns of `export sample votes`.
pub fn exported_votes(product: &Product, columns: &[&str]) -> Vec<Vec<String>> {
    let export = product.run(&["export", "sample", "votes"]);
    let mut table = csv::Reader::from_reader(export.as_bytes());
    let header = table.headers().unwrap().clone();
    let places = Vec::from_iter(columns.iter().map(|column| header.iter().position(|name| name == *column).unwrap()));
    table.records().map(Result::unwrap).map(|row| places.iter().map(|&place| row[place].to_owned()).collect()).collect()
}
