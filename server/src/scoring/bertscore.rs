//! BERTScore: each distinct text is encoded once, and matched against each of its references.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use blindpair_domain::ArticleId;
use blindpair_domain::scoring::{BertScoreOptions, Metric};
use blindpair_inference::encoding::{TokenEncoder, TokenVectors, default_layer};
use blindpair_metrics::bertscore::{Frequencies, Scores, greedy_match, rescale, weights};
use blindpair_study::scoring::{Pages, Score, Signature, Summary};
use rayon::prelude::*;

use super::pass::{Model, Pass, Task, scored_text};
use super::{Job, shuffle_key};

/// The standard error of the baseline is then about 0.002.
const BASELINE_REFERENCES: usize = 60;

type Reference = (ArticleId, Summary);

pub async fn pass(job: Job<'_>, model: Model) -> Result<Pass> {
    let (options, noreval) = (job.request.bertscore.clone(), job.request.noreval);
    let layer = options.layer.map_or_else(|| default_layer(&model.files), Ok)?;
    let estimates_baseline = options.rescale && options.baseline.is_none();
    let references = if options.idf || estimates_baseline { references(job).await? } else { Vec::new() };
    let fingerprint = references.iter().fold(0u64, |sum, (_, summary)| sum.wrapping_add(shuffle_key(&summary.body)));
    let from_references = |used| if used { format!("references-{fingerprint:016x}") } else { "no".into() };
    let baseline = options.baseline.map_or(from_references(options.rescale), |[p, r, f]| format!("{p},{r},{f}"));
    let text = format!(
        "{}|layer:{layer}|long:{}|idf:{}|baseline:{baseline}|version:1",
        model.identity,
        if noreval { "cut" } else { "windows" },
        from_references(options.idf)
    );
    let load = move || {
        let encoder = TokenEncoder::load(&model.files, layer, noreval, model.precision, model.notify)?;
        let mut scorer = Scorer { encoder, noreval, options, languages: HashMap::new(), encoded: HashMap::new() };
        scorer.learn(&references)?;
        Ok(Box::new(move |tasks: &[Task]| scorer.score(tasks)) as _)
    };
    let signature = Signature { metrics: vec!["bertscore_p", "bertscore_r", "bertscore"], text };
    Ok(Pass { metric: Metric::BertScore, signature, load: Box::new(load) })
}

async fn references(job: Job<'_>) -> Result<Vec<Reference>> {
    let (mut pages, mut references) = (Pages::new(job.db, job.study, false).await?, Vec::new());
    while let Some(page) = pages.next(job.db).await? {
        for article in page {
            references.extend(article.summaries.into_iter().filter(Summary::is_reference).map(|s| (article.id, s)));
        }
    }
    references.sort_by_cached_key(|(_, summary)| (summary.language.clone(), shuffle_key(&summary.body)));
    Ok(references)
}

/// What a language's references say about its tokens and its unrelated texts.
#[derive(Default)]
struct Language {
    frequencies: Option<Frequencies>,
    baseline: Option<Scores>,
}

impl Language {
    fn compare(&self, candidate: &TokenVectors, reference: &TokenVectors) -> Result<Scores> {
        let [mine, theirs] = [candidate, reference].map(|text| weights(&text.ids, self.frequencies.as_ref()));
        Ok(greedy_match(&candidate.cosines(reference)?, &mine, &theirs))
    }
}

struct Scorer {
    encoder: TokenEncoder,
    noreval: bool,
    options: BertScoreOptions,
    languages: HashMap<String, Language>,
    /// The last chunk's texts, since an article may go on in the next.
    encoded: HashMap<String, TokenVectors>,
}

impl Scorer {
    fn learn(&mut self, references: &[Reference]) -> Result<()> {
        for references in references.chunk_by(|a, b| a.1.language == b.1.language) {
            let mut language = Language::default();
            for (_, summary) in references.iter().filter(|_| self.options.idf) {
                language.frequencies.get_or_insert_default().add(&self.encoder.ids(&summary.body)?);
            }
            if self.options.rescale && self.options.baseline.is_none() {
                let sample = &references[..references.len().min(BASELINE_REFERENCES)];
                language.baseline = Some(self.baseline(&language, sample)?);
            }
            self.languages.insert(references[0].1.language.clone(), language);
        }
        Ok(())
    }

    /// The mean score between references of different articles.
    fn baseline(&self, language: &Language, sample: &[Reference]) -> Result<Scores> {
        let texts: Vec<&str> = sample.iter().map(|(_, summary)| summary.body.as_str()).collect();
        let encoded = self.encoder.encode(&texts)?;
        let pairs = (0..sample.len()).flat_map(|a| (1..=5).map(move |step| (a, (a + step) % sample.len())));
        let unrelated = pairs.filter(|&(a, b)| sample[a].0 != sample[b].0 && texts[a] != texts[b]);
        let scores = unrelated.map(|(a, b)| language.compare(&encoded[a], &encoded[b])).collect::<Result<Vec<_>>>()?;
        let name = &sample[0].1.language;
        ensure!(!scores.is_empty(), "rescaling needs references in {name} for several articles, or else --baseline");
        Ok(std::array::from_fn(|part| scores.iter().map(|score| score[part]).sum::<f64>() / scores.len() as f64))
    }

    fn score(&mut self, tasks: &[Task]) -> Result<Vec<Score>> {
        let noreval = self.noreval;
        let pairs: Vec<(&Task, usize, [&str; 2])> = tasks
            .iter()
            .flat_map(|task| task.references.iter().map(move |&reference| (task, reference)))
            .map(|(task, reference)| {
                let texts = [task.summary, reference].map(|i| scored_text(&task.article.summaries[i], noreval).trim());
                (task, reference, texts)
            })
            .collect();
        self.encode(pairs.iter().filter(|(.., texts)| !texts[0].is_empty()).flat_map(|(.., texts)| *texts).collect())?;
        let plain = Language::default();
        let score = |&(task, reference, [candidate, other]): &(&Task, usize, [&str; 2])| {
            if candidate.is_empty() {
                return Ok(task.score(Some(reference), vec![0.0; 3]));
            }
            let language = self.languages.get(&task.summary().language).unwrap_or(&plain);
            let scores = language.compare(&self.encoded[candidate], &self.encoded[other])?;
            let scores = self.options.baseline.or(language.baseline).map_or(scores, |base| rescale(scores, base));
            Ok(task.score(Some(reference), scores.to_vec()))
        };
        pairs.par_iter().map(score).collect()
    }

    fn encode(&mut self, texts: BTreeSet<&str>) -> Result<()> {
        self.encoded.retain(|text, _| texts.contains(text.as_str()));
        let new: Vec<&str> = texts.into_iter().filter(|text| !self.encoded.contains_key(*text)).collect();
        let vectors = self.encoder.encode(&new)?;
        self.encoded.extend(new.into_iter().map(str::to_owned).zip(vectors));
        Ok(())
    }
}
