//! Checks votes and scores against what the study has, and ties them to their summaries.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use blindpair_domain::StudyId;
use blindpair_domain::scoring::Metric;
use blindpair_domain::tables::{Entry, Place, ScoreRow, TALLY_COLUMNS, UNNAMED, VoteRow};
use futures::TryStreamExt;
use sqlx::AnyConnection;

use super::batch::{Batch, ScoreLink, VoteLink};
use super::import::Check;
use super::index::{Index, is_determined};
use crate::db::{insert_rows, now};
use crate::{Db, Error, Result, export, random};

const MAX_SIGNATURES: usize = 1000;

#[derive(Default)]
pub(super) struct Judgements {
    /// None until the import has a vote. Rows may be truly alike, so it is their number that tells what is new.
    votes: Option<HashMap<u64, Copies>>,
    votes_file: (Arc<str>, u32),
    /// What the current file says of each evaluator.
    excluded: HashMap<String, bool>,
    /// Whether the study had any summary when the first score came.
    has_texts: Option<bool>,
    scores: Option<HashMap<u64, f64>>,
    /// What an export without references gives for the scores that have one.
    best_scores: HashMap<u64, f64>,
    /// Metric and signature, in the order of their first new score.
    signatures: Vec<(String, String)>,
}

#[derive(Default)]
struct Copies {
    in_study: u32,
    in_file: u32,
    file: u32,
}

impl Check {
    /// Reads the study's votes or scores, when the first entry that needs them comes.
    pub(super) async fn recall_judgements(&mut self, db: &Db, study: StudyId, entry: &Entry) -> Result<()> {
        let Self { index, judgements, .. } = self;
        if matches!(entry, Entry::Vote(_)) && judgements.votes.is_none() {
            let votes = judgements.votes.insert(HashMap::new());
            let mut stored = export::stored_votes(db, study);
            while let Some(mut vote) = stored.try_next().await? {
                index.link(&vote.article_id, &vote.systems, &mut vote.prompts, &mut vote.language);
                votes.entry(vote_key(&vote)).or_default().in_study += 1;
            }
        }
        if matches!(entry, Entry::Score(_)) && judgements.scores.is_none() {
            let scores = judgements.scores.insert(HashMap::new());
            export::scores(db, study, true, |mut score| {
                index.link_score(&mut score);
                scores.insert(score_key(&score, &score.reference), score.value);
                let best = judgements.best_scores.entry(score_key(&score, "")).or_insert(score.value);
                *best = best.max(score.value);
                Ok::<_, Error>(())
            })
            .await?;
        }
        Ok(())
    }

    /// Gives the name that the study has for the article.
    fn judged_article(&mut self, id: &str, language: &str) -> String {
        let position = self.article_named(id);
        if !self.index.articles[position].summaries.is_empty() {
            self.infer_language(position, language);
        }
        self.index.articles[position].name.clone()
    }

    pub(super) fn vote(&mut self, mut vote: VoteRow, place: &Place) -> Result<(), String> {
        if vote.seconds.is_some_and(|seconds| seconds < 0.0) {
            return Err("the seconds that a vote took cannot be negative".into());
        }
        vote.systems.iter().try_for_each(|system| self.systems.meet(system, None).map(drop))?;
        vote.article_id = self.judged_article(&vote.article_id, &vote.language);
        let summaries = self.index.link(&vote.article_id, &vote.systems, &mut vote.prompts, &mut vote.language);
        let (name, file) = &mut self.judgements.votes_file;
        if !Arc::ptr_eq(name, &place.file) {
            (*name, *file) = (place.file.clone(), *file + 1);
            self.judgements.excluded.clear();
        }
        if self.judgements.excluded.insert(vote.evaluator.clone(), vote.excluded) == Some(!vote.excluded) {
            return Err(format!(
                "{:?} is excluded on some rows and not on others. Exclusion covers all of an evaluator's votes; \
                 to leave out one vote, delete its row",
                vote.evaluator
            ));
        }
        // Two files that name no evaluator cannot share a vote that could be told apart, so their rows add up.
        let file = if vote.evaluator == UNNAMED { &mut 0 } else { file };
        let copies = self.judgements.votes.get_or_insert_default().entry(vote_key(&vote)).or_default();
        (copies.in_file, copies.file) = (if copies.file == *file { copies.in_file + 1 } else { 1 }, *file);
        if copies.in_file <= copies.in_study {
            self.report.known.votes += 1;
        } else {
            copies.in_study += 1;
            self.report.added.votes += 1;
            // One side of an attention check belongs to another article.
            let summaries = summaries.map(|id| id.filter(|_| vote.check.is_none()));
            self.batch.add_vote(vote, summaries);
        }
        Ok(())
    }

    pub(super) fn score(&mut self, mut score: ScoreRow) -> Result<(), String> {
        check_score(&score)?;
        let has_texts = || self.index.articles.iter().any(|article| !article.summaries.is_empty());
        if *self.judgements.has_texts.get_or_insert_with(has_texts)
            && !self.index.by_name.contains_key(&score.article_id)
        {
            return Err(format!(
                "the study has no article {:?}. Mend the id, or import its texts or votes first",
                score.article_id
            ));
        }
        self.systems.meet(&score.system, None)?;
        score.article_id = self.judged_article(&score.article_id, &score.language);
        self.index.link_score(&mut score);
        let Judgements { scores, best_scores, signatures, .. } = &mut self.judgements;
        let (scores, key) = (scores.get_or_insert_default(), score_key(&score, &score.reference));
        match scores.get(&key).or(best_scores.get(&key)) {
            // A spreadsheet keeps 15 digits.
            Some(known) if (known - score.value).abs() <= known.abs() * 1e-14 => self.report.known.scores += 1,
            Some(known) => {
                return Err(format!(
                    "{:?} already has the {} {known} on the article {:?}. Tell the two apart by a column \"prompt\", \
                     \"language\", \"reference\" or \"signature\"",
                    score.system, score.metric, score.article_id
                ));
            }
            None => {
                if !signatures
                    .iter()
                    .rev()
                    .any(|(metric, signature)| *metric == score.metric && *signature == score.signature)
                {
                    if signatures.len() == MAX_SIGNATURES {
                        return Err(format!("an import may have {MAX_SIGNATURES} metrics and signatures"));
                    }
                    let is_respelled =
                        |metric: &&String| **metric != score.metric && metric.eq_ignore_ascii_case(&score.metric);
                    if let Some(metric) = signatures.iter().map(|(metric, _)| metric).find(is_respelled) {
                        return Err(format!(
                            "the metrics {:?} and {metric:?} differ only in letter case; spell them alike",
                            score.metric
                        ));
                    }
                    signatures.push((score.metric.clone(), score.signature.clone()));
                }
                scores.insert(key, score.value);
                self.report.added.scores += 1;
                self.batch.add_score(score);
            }
        }
        Ok(())
    }

    /// Ties votes and scores that came before their texts to those texts.
    pub(super) async fn relink(&mut self, db: &Db, study: StudyId) -> Result<Vec<Batch>> {
        let mut batches = vec![Batch::default()];
        type Vote = (i64, String, String, String, String, String, String, Option<i64>, Option<i64>);
        let votes = sqlx::query_as::<_, Vote>(
            "SELECT v.id, a.name, x.name, y.name, prompt_a, prompt_b, v.language, summary_a, summary_b
             FROM votes v JOIN articles a ON a.id = v.article_id
             JOIN systems x ON x.id = v.system_a JOIN systems y ON y.id = v.system_b
             WHERE v.study_id = $1 AND (summary_a IS NULL OR summary_b IS NULL OR v.language = 'und')",
        );
        let mut rows = votes.bind(study.0).fetch(db.read());
        while let Some((id, article, x, y, prompt_a, prompt_b, language, summary_a, summary_b)) =
            rows.try_next().await?
        {
            let (mut prompts, mut linked) = ([prompt_a, prompt_b], language.clone());
            let [a, b] = self.index.link(&article, &[x, y], &mut prompts, &mut linked);
            let summaries = [summary_a.or(a), summary_b.or(b)];
            if summaries != [summary_a, summary_b] || linked != language {
                Batch::open(&mut batches).link_vote(VoteLink { id, prompts, language: linked, summaries });
            }
        }
        drop(rows);
        let scores = sqlx::query_as::<_, (i64, i64, String, String, String, String)>(
            "SELECT DISTINCT a.id, y.id, a.name, y.name, s.prompt, s.language
             FROM systems y JOIN scores s ON s.system_id = y.id JOIN articles a ON a.id = s.article_id
             WHERE a.study_id = $1 AND (s.prompt = '' OR s.language = 'und')",
        );
        let mut rows = scores.bind(study.0).fetch(db.read());
        while let Some((article, system, article_name, system_name, prompt, language)) = rows.try_next().await? {
            let (mut prompts, mut linked) = ([prompt.clone()], language.clone());
            self.index.link(&article_name, &[system_name], &mut prompts, &mut linked);
            let [linked_prompt] = prompts;
            let link = ScoreLink { article, system, from: [prompt, language], to: [linked_prompt, linked] };
            if link.from != link.to {
                Batch::open(&mut batches).link_score(link);
            }
        }
        Ok(batches)
    }
}

impl Index {
    /// Fills in the language and the prompts that the article's summaries leave no doubt about, and finds the summaries.
    fn link<const N: usize>(
        &mut self,
        article: &str,
        systems: &[String; N],
        prompts: &mut [String; N],
        language: &mut String,
    ) -> [Option<i64>; N] {
        let Some(article) = self.by_name.get(article).map(|&position| &self.articles[position]) else {
            return [None; N];
        };
        for prompt in prompts.iter_mut().filter(|prompt| !prompt.is_empty()) {
            *prompt = self.words.prompt(prompt).to_string();
        }
        if !is_determined(language) {
            let sides: [_; N] = std::array::from_fn(|side| (systems[side].as_str(), prompts[side].as_str()));
            *language = article.language_of(&sides).to_string();
        }
        std::array::from_fn(|side| {
            let summary = article.summary(&systems[side], &prompts[side], language)?;
            prompts[side] = summary.prompt.to_string();
            Some(summary.id)
        })
    }

    fn link_score(&mut self, score: &mut ScoreRow) {
        use std::array::{from_mut, from_ref};
        self.link(&score.article_id, from_ref(&score.system), from_mut(&mut score.prompt), &mut score.language);
    }
}

impl Judgements {
    /// The last that a file brings for a metric becomes its newest. An export lists them in that order.
    pub(super) async fn store_signatures(&self, connection: &mut AnyConnection, study: StudyId) -> Result<()> {
        let latest = sqlx::query_scalar("SELECT COALESCE(MAX(used_at), 0) FROM signatures WHERE study_id = $1");
        let latest: i64 = latest.bind(study.0).fetch_one(&mut *connection).await?;
        let first = (now() - self.signatures.len() as i64).max(latest + 1);
        insert_rows(
            connection,
            "INSERT INTO signatures (id, study_id, metric, signature, used_at)",
            "ON CONFLICT DO NOTHING",
            &Vec::from_iter((first..).zip(&self.signatures)),
            |query, (used_at, (metric, signature))| {
                query.bind(random::id()).bind(study.0).bind(metric).bind(signature).bind(*used_at)
            },
        )
        .await
        .map(drop)
    }
}

fn check_score(score: &ScoreRow) -> Result<(), String> {
    let ScoreRow { metric, value, .. } = score;
    if TALLY_COLUMNS.contains(&metric.as_str()) {
        return Err(format!("{metric:?} is a column of the tallies, and cannot name a metric"));
    }
    // Rounding can take a cosine just past 1.
    if metric.parse::<Metric>().is_ok() && *value > 1.001 {
        return Err(format!(
            "{metric} is a fraction here, and {value} is above 1. Divide by 100, or write it as {value}%"
        ));
    }
    Ok(())
}

/// Leaves out what can be added to a vote after it was cast and exported.
fn vote_key(vote: &VoteRow) -> u64 {
    let when =
        (vote.voted_at.map(|time| time.as_millisecond()), vote.seconds.map(|seconds| (seconds * 1e3).round() as i64));
    let verdict = (vote.choice, vote.criterion.filter(|_| vote.voted_at.is_none()), vote.check, vote.simulated);
    key((&vote.article_id, &vote.evaluator, &vote.systems, &vote.prompts, &vote.language, when, verdict))
}

fn score_key(score: &ScoreRow, reference: &str) -> u64 {
    key((&score.article_id, &score.system, &score.prompt, &score.language, &score.metric, &score.signature, reference))
}

fn key(fields: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    fields.hash(&mut hasher);
    hasher.finish()
}
