//! The metrics that judge each summary sentence by the article: SummaC's two, and `support`.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use blindpair_domain::audit::Claim;
use blindpair_domain::scoring::Metric;
use blindpair_inference::encoding::{Entailment, SentenceEncoder};
use blindpair_metrics::consistency::{best_source, summary_score, units};
use blindpair_metrics::{EvidenceIndex, span_in};
use blindpair_study::scoring::audit::Series;
use blindpair_study::scoring::{Score, Signature};

use super::pass::{Model, Pass, Scorer, Task};

/// Sentence vectors take some 3 kB each.
const MOST_REMEMBERED: usize = 50_000;

/// The sentences of an article and of the summaries that are to be scored by it.
struct Case<'a> {
    tasks: &'a [Task],
    article: Vec<&'a str>,
    summaries: Vec<Vec<&'a str>>,
}

impl Case<'_> {
    fn claims(&self) -> impl Iterator<Item = &str> {
        self.summaries.iter().flatten().copied()
    }
}

/// A claim's score, and the indices of the article sentences behind it.
type Verdict = (f32, Vec<usize>);

/// Whether these scores come from the metric's default model, in f32.
pub fn is_by_default(series: &Series) -> bool {
    let has = |part: String| series.signature.split('|').any(|other| other == part);
    has(format!("model:{}", series.metric.default_model().unwrap_or_default())) && has("precision:f32".into())
}

pub fn pass(metric: Metric, model: Model) -> Pass {
    let signature = Signature { metrics: vec![metric.as_str()], text: format!("{}|version:1", model.identity) };
    let load = move || {
        let Model { files, precision, notify, .. } = model;
        if metric == Metric::SummacEmb {
            let (encoder, mut vectors) = (SentenceEncoder::load(&files, precision, notify)?, Memory::default());
            return Ok(scorer(move |cases| by_embedding(&encoder, &mut vectors, cases)));
        }
        let (model, mut known) = (Entailment::load(&files, precision, notify)?, Memory::default());
        let judge = if metric == Metric::Support { by_evidence } else { by_every_pair };
        Ok(scorer(move |cases| judge(&model, &mut known, cases)))
    };
    Pass { metric, signature, load: Box::new(load) }
}

/// `judge` gives a verdict on every claim of every case, in order.
fn scorer(mut judge: impl FnMut(&[Case]) -> Result<Vec<Verdict>> + Send + 'static) -> Scorer {
    Box::new(move |tasks| {
        let cases: Vec<Case> = tasks.chunk_by(|a, b| a.article.id == b.article.id).map(case).collect();
        let mut verdicts = judge(&cases)?.into_iter();
        let mut scores = Vec::new();
        for case in &cases {
            for (task, sentences) in case.tasks.iter().zip(&case.summaries) {
                let claim = |(sentence, (score, sources)): (&&str, Verdict)| Claim {
                    span: span_in(&task.summary().body, sentence),
                    score: score.into(),
                    sources: sources.iter().map(|&index| span_in(&task.article.body, case.article[index])).collect(),
                };
                let claims: Vec<Claim> = sentences.iter().zip(&mut verdicts).map(claim).collect();
                let value = summary_score(claims.iter().map(|claim| claim.score));
                scores.push(Score { claims: Some(claims), ..task.score(None, vec![value]) });
            }
        }
        Ok(scores)
    })
}

fn case(tasks: &[Task]) -> Case<'_> {
    let summaries = tasks.iter().map(Task::summary).map(|summary| units(&summary.body, &summary.language)).collect();
    Case { tasks, article: units(&tasks[0].article.body, &tasks[0].article.language), summaries }
}

fn best_of(scores: impl Iterator<Item = f32>) -> Verdict {
    best_source(scores).map_or((0.0, Vec::new()), |(source, score)| (score, vec![source]))
}

fn by_embedding(
    encoder: &SentenceEncoder,
    vectors: &mut Memory<String, Vec<f32>>,
    cases: &[Case],
) -> Result<Vec<Verdict>> {
    let sentences = cases.iter().flat_map(|case| case.article.iter().copied().chain(case.claims()));
    let vectors = vectors.learn(sentences.map(str::to_owned), |new| {
        Ok(encoder.encode(&new.iter().map(String::as_str).collect::<Vec<_>>())?)
    })?;
    let cosine = |a: &str, b: &str| vectors[a].iter().zip(&vectors[b]).map(|(a, b)| a * b).sum();
    let verdict = |case: &Case, claim| best_of(case.article.iter().map(|sentence| cosine(sentence, claim)));
    Ok(cases.iter().flat_map(|case| case.claims().map(move |claim| verdict(case, claim))).collect())
}

type Pair = (String, String);

fn entailments(model: &Entailment, known: &mut Memory<Pair, f32>, pairs: Vec<Pair>) -> Result<Vec<f32>> {
    let known = known.learn(pairs.iter().cloned(), |new| {
        Ok(model.probabilities(&new.iter().map(|(premise, claim)| (&**premise, &**claim)).collect::<Vec<_>>())?)
    })?;
    Ok(pairs.iter().map(|pair| known[pair]).collect())
}

fn by_every_pair(model: &Entailment, known: &mut Memory<Pair, f32>, cases: &[Case]) -> Result<Vec<Verdict>> {
    let claims = || cases.iter().flat_map(|case| case.claims().map(move |claim| (case, claim)));
    let pairs =
        claims().flat_map(|(case, claim)| case.article.iter().map(move |&premise| (premise.into(), claim.into())));
    let mut scores = entailments(model, known, pairs.collect())?.into_iter();
    Ok(claims().map(|(case, _)| best_of(scores.by_ref().take(case.article.len()))).collect())
}

fn by_evidence(model: &Entailment, known: &mut Memory<Pair, f32>, cases: &[Case]) -> Result<Vec<Verdict>> {
    let (mut pairs, mut found) = (Vec::new(), Vec::new());
    let indexes: Vec<EvidenceIndex> = cases.iter().map(|case| EvidenceIndex::new(&case.article)).collect();
    for (case, index) in cases.iter().zip(&indexes) {
        for claim in case.claims() {
            let evidence = index.find(claim);
            let in_order: BTreeSet<usize> = evidence.iter().copied().collect();
            pairs.push((in_order.iter().map(|&i| case.article[i]).collect::<Vec<_>>().join(" "), claim.into()));
            found.push((index, claim, evidence));
        }
    }
    let verdicts = entailments(model, known, pairs)?.into_iter().zip(found);
    Ok(verdicts.map(|(entailment, (index, claim, evidence))| (index.support(claim, entailment), evidence)).collect())
}

/// What a model has said of each input, so that none is computed twice. When full it starts afresh.
struct Memory<K, V>(HashMap<K, V>);

impl<K, V> Default for Memory<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Ord + std::hash::Hash, V> Memory<K, V> {
    fn learn(
        &mut self,
        inputs: impl Iterator<Item = K>,
        model: impl FnOnce(&[K]) -> Result<Vec<V>>,
    ) -> Result<&HashMap<K, V>> {
        if self.0.len() > MOST_REMEMBERED {
            self.0.clear();
        }
        let new = Vec::from_iter(inputs.filter(|input| !self.0.contains_key(input)).collect::<BTreeSet<K>>());
        let outputs = model(&new)?;
        self.0.extend(new.into_iter().zip(outputs));
        Ok(&self.0)
    }
}
