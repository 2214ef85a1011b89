//! Reads files as an import does.

use blindpair_domain::Kind;
use blindpair_domain::tables::{ArticleEntry, Entry, ImportOptions, ScoreRow, SummaryEntry, VoteRow};
use blindpair_formats::{Input, Plan};

#[derive(Debug, Default, PartialEq)]
pub struct Read {
    pub articles: Vec<ArticleEntry>,
    pub summaries: Vec<SummaryEntry>,
    pub votes: Vec<VoteRow>,
    pub scores: Vec<ScoreRow>,
    pub problems: Vec<String>,
}

pub fn file(name: &str, content: impl AsRef<[u8]>) -> Input {
    Input::bytes(name, content.as_ref())
}

pub fn read_with(inputs: Vec<Input>, options: &ImportOptions) -> Read {
    let mut read = Read::default();
    Plan::new(inputs, options).unwrap().read(&mut |finding| {
        match finding.entry {
            Ok(Entry::Article(article)) => read.articles.push(article),
            Ok(Entry::Summary(summary)) => read.summaries.push(summary),
            Ok(Entry::Vote(vote)) => read.votes.push(vote),
            Ok(Entry::Score(score)) => read.scores.push(score),
            Ok(Entry::System(..)) => {}
            Err(cause) => read.problems.push(format!("{}: {cause}", finding.place)),
        }
        true
    });
    read
}

#[track_caller]
pub fn read_all(inputs: Vec<Input>) -> Read {
    let read = read_with(inputs, &ImportOptions::default());
    assert_eq!(read.problems, [""; 0]);
    read
}

#[track_caller]
pub fn read(name: &str, content: impl AsRef<[u8]>) -> Read {
    read_all(vec![file(name, content)])
}

pub fn problems(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    read_with(vec![file(name, content)], &ImportOptions::default()).problems
}

/// The file has just one problem, and its message starts so.
#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, start: &str) {
    let problems = problems(name, content);
    assert!(problems.len() == 1 && problems[0].starts_with(start), "{problems:#?}");
}

impl Read {
    pub fn written(&self) -> Vec<(&str, Option<Kind>, &str)> {
        self.summaries.iter().map(|summary| (summary.system.as_str(), summary.kind, summary.text.as_str())).collect()
    }
}
