//! Each system's record, strength and mean scores.

use std::collections::BTreeMap;

use blindpair_domain::Kind;
use blindpair_domain::results::{MAX_RANKED_SYSTEMS, MeanScore, Meeting, Standing, SystemResult};
use blindpair_stats::{Comparison, Ranking, Strength, mean, mean_interval};
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::{Data, SummaryKey, Vote};
use super::remarks::Remarks;
use super::tally::{Record, tallies};
use super::{RESAMPLES, SEED};

/// The strongest first, and whether the strengths had to be regularised.
pub(super) fn results(data: &Data, remarks: &Remarks) -> (Vec<SystemResult>, bool) {
    let mut records = vec![Record::default(); data.systems.len()];
    for (vote, systems) in between_systems(data) {
        (0..2).for_each(|side| records[systems[side] as usize].add(vote, side));
    }
    let rows = data.systems.iter().zip(tallies(records)).map(|(system, tally)| SystemResult {
        system: system.name.clone(),
        kind: system.kind,
        tally,
        strength: None,
        standing: None,
        scores: BTreeMap::new(),
        summaries: 0,
        empty_outputs: 0,
        withheld_summaries: 0,
        withheld: system.withheld != 0,
        faults: remarks.faults.get(&system.id).cloned().unwrap_or_default(),
    });
    let mut rows: Vec<SystemResult> = rows.collect();
    for (summary, text) in &data.texts {
        let row = &mut rows[data.variant(summary.variant).system as usize];
        row.summaries += 1;
        row.empty_outputs += u64::from(text.characters == 0);
        row.withheld_summaries += u64::from(text.withheld);
    }
    add_mean_scores(data, &mut rows);
    let regularised = add_strengths(data, &mut rows);
    // Rounded, so that systems with the same record stay in order of name.
    rows.sort_by_key(|row| std::cmp::Reverse(row.strength.map(|strength| (strength.ln() * 1e8).round() as i64)));
    (rows, regularised)
}

pub(super) fn head_to_head(data: &Data) -> Vec<Meeting> {
    let mut records = FxHashMap::<[u32; 2], Record>::default();
    between_systems(data).for_each(|(vote, systems)| records.entry(systems).or_default().add(vote, 0));
    let (systems, records): (Vec<_>, Vec<_>) = BTreeMap::from_iter(records).into_iter().unzip();
    let meeting = |(systems, tally): ([u32; 2], _)| {
        let [system, opponent] = systems.map(|system| data.systems[system as usize].name.clone());
        Meeting { system, opponent, tally }
    };
    systems.into_iter().zip(tallies(records)).map(meeting).collect()
}

/// A vote between two prompts of one model says nothing about the model.
fn between_systems(data: &Data) -> impl Iterator<Item = (&Vote, [u32; 2])> {
    let with_systems = data.votes.iter().map(|vote| (vote, vote.sides.map(|side| data.variant(side).system)));
    with_systems.filter(|(_, [first, second])| first != second)
}

fn add_strengths(data: &Data, rows: &mut [SystemResult]) -> bool {
    let compared: Vec<usize> = (0..rows.len()).filter(|&system| rows[system].tally.comparisons > 0).collect();
    if compared.len() > MAX_RANKED_SYSTEMS {
        return false;
    }
    let numbers: Vec<u32> = (0..rows.len()).map(|own| compared.partition_point(|&other| other < own) as u32).collect();
    let comparison = |(vote, systems): (&Vote, [u32; 2])| Comparison {
        systems: systems.map(|system| numbers[system as usize]),
        outcome: vote.outcome(0),
    };
    let comparisons: Vec<Comparison> = between_systems(data).map(comparison).collect();
    let Some(ranking) = Ranking::of(&comparisons, RESAMPLES, SEED) else { return false };
    for (system, Strength { estimate, interval, ranks, group }) in compared.into_iter().zip(ranking.strengths) {
        rows[system].strength = Some(estimate);
        rows[system].standing = Some(Standing {
            strength_low: interval.low,
            strength_high: interval.high,
            best_rank: ranks[0],
            worst_rank: ranks[1],
            group: group + 1,
        });
    }
    ranking.regularised
}

fn add_mean_scores(data: &Data, rows: &mut [SystemResult]) {
    let can_be_shown = showable(data);
    for scores in &data.scores {
        let mut by_system = vec![Vec::new(); rows.len()];
        for (summary, value) in scores.best().filter(|(summary, _)| can_be_shown(summary)) {
            by_system[data.variant(summary.variant).system as usize].push((summary.article, value));
        }
        for (row, values) in rows.iter_mut().zip(by_system) {
            row.scores.extend(mean_score(values).map(|score| (scores.metric.clone(), score)));
        }
    }
}

/// A summary is shown if it has words and is not withheld, and a person's only beside a model's.
/// Where a system has votes, only the prompts that were voted on are taken to be in the vote.
/// A vote that names no prompt may be on any of them.
fn showable(data: &Data) -> impl Fn(&SummaryKey) -> bool {
    let voted: FxHashSet<u32> = data.pairs.iter().flat_map(|pair| pair.sides).collect();
    let prompts: FxHashSet<_> =
        voted.into_iter().map(|side| data.variant(side)).map(|one| (one.system, one.prompt.as_str())).collect();
    let systems: FxHashSet<u32> = prompts.iter().map(|(system, _)| *system).collect();
    let is_fit = move |summary: &SummaryKey| {
        let variant = data.variant(summary.variant);
        data.texts.get(summary).is_none_or(|text| text.characters > 0 && !text.withheld)
            && ([variant.prompt.as_str(), ""].iter().any(|&prompt| prompts.contains(&(variant.system, prompt)))
                || !systems.contains(&variant.system))
    };
    let place = |summary: &SummaryKey| (summary.article, &data.variant(summary.variant).language);
    let is_human = |summary: &SummaryKey| data.system_of(summary.variant).kind == Kind::Human;
    let is_rival = |other: &SummaryKey| !is_human(other) && data.system_of(other.variant).withheld == 0;
    let opposed: FxHashSet<_> = data.texts.keys().filter(|other| is_rival(other) && is_fit(other)).map(place).collect();
    move |summary| is_fit(summary) && (!is_human(summary) || opposed.is_empty() || opposed.contains(&place(summary)))
}

/// Summaries of one article score alike, so the interval's width comes from the articles' means.
fn mean_score(mut scores: Vec<(u32, f64)>) -> Option<MeanScore> {
    let mean_of = |scores: &[(u32, f64)]| mean(&Vec::from_iter(scores.iter().map(|score| score.1)));
    let centre = mean_of(&scores)?;
    scores.sort_by_key(|score| score.0);
    let by_article: Vec<f64> = scores.chunk_by(|a, b| a.0 == b.0).filter_map(mean_of).collect();
    let margin = mean_interval(&by_article).map(|interval| (interval.high - interval.low) / 2.0);
    Some(MeanScore {
        mean: centre,
        ci_low: margin.map(|margin| centre - margin),
        ci_high: margin.map(|margin| centre + margin),
        summaries: scores.len() as u64,
    })
}
