//! How often each system's summaries raise each flag.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use blindpair_domain::Kind;
use blindpair_domain::audit::{FlagRate, FlagRates};
use blindpair_domain::generation::PromptSet;
use blindpair_metrics::{Flag, FlagReader, Flagged};
use blindpair_study::generation::prompt_sets;
use blindpair_study::scoring::{Article, Pages, Summary, usual_characters};
use blindpair_study::{Db, Study};

#[derive(Default)]
struct Counts {
    empty: usize,
    summaries: usize,
    flagged: HashMap<Flag, usize>,
}

/// What flags depend on, besides a summary and its article.
pub struct Flagger {
    /// The text of each prompt that has a name.
    templates: HashMap<String, String>,
    usual_characters: Option<usize>,
}

impl Flagger {
    pub async fn new(db: &Db, study: &Study) -> Result<Self> {
        let prompts = prompt_sets(db, study).await?.into_iter().flat_map(|set| PromptSet::prompts(&set));
        let templates = prompts.map(|prompt| (prompt.name, prompt.template)).collect();
        Ok(Self { templates, usual_characters: usual_characters(db, study).await? })
    }

    pub fn flags(&self, article: &mut FlagReader, summary: &str, prompt_name: &str, language: &str) -> Vec<Flag> {
        // A prompt outside any set is named by its own text, on one line.
        let prompt = &self.templates.get(prompt_name).cloned().unwrap_or_else(|| prompt_name.replace("\\n", "\n"));
        article.flags(&Flagged { summary, prompt, language, usual_characters: self.usual_characters })
    }
}

struct Counter {
    flagger: Flagger,
    systems: BTreeMap<(Kind, String), Counts>,
}

/// People come first, as the yardstick.
pub async fn flag_rates(db: &Db, study: &Study) -> Result<Vec<FlagRates>> {
    let mut counter = Counter { flagger: Flagger::new(db, study).await?, systems: BTreeMap::new() };
    let mut pages = Pages::new(db, study, true).await?;
    while let Some(page) = pages.next(db).await? {
        // Not on the models' threads, where a page would wait for a job.
        counter = tokio::task::spawn_blocking(move || page.into_iter().fold(counter, Counter::add)).await?;
    }
    let rates = |((kind, system), Counts { empty, summaries, flagged })| {
        let rate = |flag: Flag| {
            let is_known =
                counter.flagger.usual_characters.is_some() || !matches!(flag, Flag::TooLong | Flag::TooShort);
            let count = flagged.get(&flag).copied().unwrap_or(0);
            FlagRate { flag: flag.label(), rate: (is_known && summaries > 0).then(|| count as f64 / summaries as f64) }
        };
        FlagRates { system, kind, empty, summaries, flags: Flag::ALL.map(rate).into() }
    };
    Ok(counter.systems.into_iter().map(rates).collect())
}

impl Counter {
    fn add(mut self, article: Article) -> Self {
        let mut reader = FlagReader::new(&article.body);
        for Summary { kind, system_name, prompt, language, is_empty, body, .. } in article.summaries {
            let counts = self.systems.entry((kind, system_name)).or_default();
            if is_empty {
                counts.empty += 1;
                continue;
            }
            counts.summaries += 1;
            for flag in self.flagger.flags(&mut reader, &body, &prompt, &language) {
                *counts.flagged.entry(flag).or_default() += 1;
            }
        }
        self
    }
}
