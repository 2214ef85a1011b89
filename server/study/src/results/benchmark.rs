//! NorSumm's benchmark table: each model with each prompt, and with its best one.

use std::collections::{BTreeMap, BTreeSet};

use blindpair_domain::results::{Benchmark, PromptResult};
use blindpair_domain::scoring::Metric;
use blindpair_domain::{Kind, StudyId, SystemId};
use blindpair_stats::mean;
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::{Data, SummaryKey};
use super::off_the_runtime;
use super::rows::Rows;
use super::scores::Scores;
use crate::{Db, Result};

pub(crate) struct BestPrompt {
    pub system: SystemId,
    pub language: String,
    pub prompt: String,
}

/// Each model's best prompt in each of its languages: by BERTScore, else by ROUGE-L, else the first by name.
pub(crate) async fn best_prompts(db: &Db, study: StudyId) -> Result<Vec<BestPrompt>> {
    let rows = Rows::without_votes(db, study).await?;
    off_the_runtime(move || {
        let data = Data::index(rows)?;
        let ids: FxHashMap<&str, i64> = data.systems.iter().map(|system| (system.name.as_str(), system.id)).collect();
        let best = grid(&data).into_iter().filter(|cell| cell.best).map(|cell| BestPrompt {
            system: SystemId(ids[cell.model.as_str()]),
            language: cell.language,
            prompt: cell.prompt,
        });
        Ok(best.collect())
    })
    .await
}

pub(super) fn table(data: &Data) -> Benchmark {
    let mut grid = grid(data);
    grid.retain(|cell| !cell.scores.is_empty());
    let languages = BTreeSet::from_iter(grid.iter().map(|cell| &cell.language)).len();
    let overall = grid.chunk_by(|a, b| a.model == b.model).map(|cells| {
        let over_languages = data.scores.iter().filter_map(|Scores { metric, .. }| {
            let best = cells.iter().filter(|cell| cell.best).filter_map(|cell| cell.scores.get(metric).copied());
            let best: Vec<f64> = best.collect();
            Some((metric.clone(), mean(&best).filter(|_| best.len() == languages)?))
        });
        (cells[0].model.clone(), over_languages.collect::<BTreeMap<_, _>>())
    });
    Benchmark { overall: overall.filter(|(_, scores)| !scores.is_empty()).collect(), grid }
}

/// In order of model, language and prompt.
fn grid(data: &Data) -> Vec<PromptResult> {
    let cells = data.variants.iter().map(|variant| PromptResult {
        model: data.systems[variant.system as usize].name.clone(),
        language: variant.language.clone(),
        prompt: variant.prompt.clone(),
        best: false,
        outputs: 0,
        empty_outputs: 0,
        scores: BTreeMap::new(),
    });
    let mut cells: Vec<PromptResult> = cells.collect();
    for (summary, text) in &data.texts {
        cells[summary.variant as usize].outputs += 1;
        cells[summary.variant as usize].empty_outputs += u64::from(text.characters == 0);
    }
    for scores in &data.scores {
        for (cell, values) in cells.iter_mut().zip(values_by_variant(data, scores)) {
            cell.scores.extend(mean(&values).map(|mean| (scores.metric.clone(), mean)));
        }
    }
    let is_model = |variant: u32| data.system_of(variant).kind == Kind::Model;
    let listed =
        cells.into_iter().zip(0..).filter(|(cell, at)| is_model(*at) && (cell.outputs > 0 || !cell.scores.is_empty()));
    let mut cells: Vec<PromptResult> = listed.map(|(cell, _)| cell).collect();
    for prompts in cells.chunk_by_mut(|a, b| (&a.model, &a.language) == (&b.model, &b.language)) {
        let most_outputs = prompts.iter().map(|cell| cell.outputs).max().unwrap_or(0);
        let merit = |cell: &PromptResult| {
            let scores = [Metric::BertScore, Metric::RougeLsum].map(|metric| cell.scores.get(metric.as_str()).copied());
            // A run that stopped after a few articles may owe its mean to them.
            let has_enough = 2 * cell.outputs >= most_outputs;
            (!cell.scores.is_empty(), has_enough, scores, cell.outputs > cell.empty_outputs)
        };
        if let Some(best) = prompts.iter_mut().reduce(|best, next| if merit(next) > merit(best) { next } else { best })
        {
            best.best = true;
        }
    }
    cells
}

/// An empty output scores 0 wherever the metric could score any summary of that article in that language.
fn values_by_variant(data: &Data, scores: &Scores) -> Vec<Vec<f64>> {
    let place = |summary: &SummaryKey| (summary.article, &data.variant(summary.variant).language);
    let is_empty = |summary: &SummaryKey| data.texts.get(summary).is_some_and(|text| text.characters == 0);
    let mut values = vec![Vec::new(); data.variants.len()];
    let mut scored_places = FxHashSet::default();
    for (summary, value) in scores.best() {
        scored_places.insert(place(&summary));
        values[summary.variant as usize].extend((!is_empty(&summary)).then_some(value));
    }
    for summary in data.texts.keys().filter(|summary| is_empty(summary) && scored_places.contains(&place(summary))) {
        values[summary.variant as usize].push(0.0);
    }
    values
}
