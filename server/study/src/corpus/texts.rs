//! Checks articles and summaries against what the study has.

use blindpair_domain::UNDETERMINED_LANGUAGE;
use blindpair_domain::presentation::shown_characters;
use blindpair_domain::tables::{ArticleEntry, Place, SummaryEntry, Withheld};

use super::batch::NewSummary;
use super::import::Check;
use super::index::{Summary, fingerprint, is_determined};
use crate::random;

/// Far above any benchmark's models times prompts.
const MAX_SUMMARIES_PER_ARTICLE: usize = 5000;

impl Check {
    pub(super) fn article(&mut self, entry: ArticleEntry) -> Result<(), String> {
        let text = (!entry.text.is_empty()).then(|| fingerprint(&entry.text));
        if let Some(&same) = text.and_then(|text| self.index.by_text.get(&text)).filter(|_| entry.id_is_made_up) {
            self.index.by_name.entry(entry.id.clone()).or_insert(same);
        }
        let position = self.article_named(&entry.id);
        let article = &mut self.index.articles[position];
        if article.text.zip(text).is_some_and(|(known, given)| known != given) {
            return Err(format!("the id {:?} already belongs to a different article. Give each its own id", entry.id));
        }
        article.stays_undetermined |= entry.language == UNDETERMINED_LANGUAGE;
        if !article.has_title && !entry.title.is_empty() {
            article.has_title = true;
            let change = self.batch.article(&article.name, entry.title.len());
            change.title = Some(entry.title);
        }
        if let Some(text) = text.filter(|_| article.text.is_none()) {
            let change = self.batch.article(&article.name, entry.text.len() + entry.url.len());
            (change.body, change.url) = (Some(entry.text), Some(entry.url));
            self.index.set_text(position, text);
        }
        if is_determined(&entry.language) {
            self.set_language(position, &entry.language);
        }
        self.infer_language(position, &entry.likely_language);
        Ok(())
    }

    /// Finds the article, or makes it without a text.
    pub(super) fn article_named(&mut self, name: &str) -> usize {
        let (position, counts) = match self.index.by_name.get(name) {
            Some(&position) => (position, &mut self.report.known),
            None => {
                self.batch.article(name, 0).is_new = true;
                (self.index.insert(name), &mut self.report.added)
            }
        };
        counts.articles += u64::from(!std::mem::replace(&mut self.index.articles[position].is_counted, true));
        position
    }

    /// An article of no known language takes the first that anything about it is given in.
    pub(super) fn infer_language(&mut self, position: usize, language: &str) {
        let article = &self.index.articles[position];
        let is_open = !is_determined(&article.language) && !article.stays_undetermined;
        if is_open && is_determined(language) && article.summaries.iter().all(|s| !is_determined(&s.language)) {
            self.set_language(position, language);
        }
    }

    /// Summaries that came without a language follow their article, or they would pair with no later one.
    fn set_language(&mut self, position: usize, language: &str) {
        let language = self.index.words.get(language);
        let article = &mut self.index.articles[position];
        if article.language == language {
            return;
        }
        self.batch.article(&article.name, 0).language = Some(language.to_string());
        article.language = language.clone();
        self.has_changed_summaries = true;
        if article.summaries.iter().all(|summary| summary.language != language) {
            for summary in article.summaries.iter_mut().filter(|summary| !is_determined(&summary.language)) {
                summary.language = language.clone();
                self.batch.set_summary_language(summary.id, &language);
            }
        }
    }

    pub(super) fn summary(&mut self, entry: SummaryEntry, place: &Place) -> Result<(), String> {
        let position = self.article_named(&entry.article_id);
        self.infer_language(position, &entry.language);
        let stated = self.systems.meet(&entry.system, entry.kind)?;
        stated.must_have_kind |= entry.kind.is_none();
        let words = &mut self.index.words;
        let (system, prompt, text) = (words.get(&entry.system), words.prompt(&entry.prompt), fingerprint(&entry.text));
        let article = &mut self.index.articles[position];
        if article.text.is_none() {
            article.wanted_at.get_or_insert_with(|| place.clone());
        }
        let has_language = is_determined(&entry.language);
        let language = if has_language { words.get(&entry.language) } else { article.language.clone() };
        let is_same = |s: &&mut Summary| {
            s.system == system && s.prompt == prompt && (s.language == language || (!has_language && s.text == text))
        };
        match article.summaries.iter_mut().filter(is_same).min_by_key(|known| known.text != text) {
            Some(known) if known.text != text => {
                return Err(format!(
                    "{system:?} already has a different summary of the article {:?} in the language {language}. \
                     Give this one its own system, prompt or language",
                    article.name
                ));
            }
            Some(known) => {
                let is_first = u64::from(!std::mem::replace(&mut known.is_counted, true));
                self.report.known.summaries += is_first;
                stated.summaries += is_first;
                return Ok(());
            }
            None => {}
        }
        if article.summaries.len() >= MAX_SUMMARIES_PER_ARTICLE {
            return Err(format!("an article may have {MAX_SUMMARIES_PER_ARTICLE} summaries; check the column of ids"));
        }
        stated.summaries += 1;
        stated.withheld |= matches!(entry.withheld, Some(Withheld::System | Withheld::Both));
        self.report.added.summaries += 1;
        self.has_changed_summaries = true;
        let id = random::id();
        self.batch.add_summary(NewSummary {
            id,
            article: article.name.clone(),
            system: entry.system,
            prompt: prompt.to_string(),
            language: language.to_string(),
            characters: shown_characters(&entry.text) as i64,
            withheld: matches!(entry.withheld, Some(Withheld::Summary | Withheld::Both)),
            generation: entry.generation,
            body: entry.text,
        });
        article.summaries.push(Summary { id, system, prompt, language, text, is_counted: true });
        Ok(())
    }

    /// Runs last, since any file of the import may bring the text.
    pub(super) fn report_missing_articles(&mut self) {
        for article in self.index.articles.iter().filter(|article| article.text.is_none()) {
            if let Some(place) = &article.wanted_at {
                let name = &article.name;
                self.report.add_problem(format!(
                    "{place}: the article id {name:?} is unknown: neither these files nor the study has its text"
                ));
            }
        }
    }
}
