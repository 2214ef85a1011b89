//! People against models: overall, in parts, and whether the question is settled.

use std::collections::BTreeSet;

use blindpair_domain::results::{Report, Slice, Stopping, Tally, VotesNeeded};
use blindpair_domain::{Criterion, Kind};
use blindpair_stats::{DECISIVE_EVIDENCE, Rate, evidence, votes_needed};

use super::data::{Data, Variant, Vote};
use super::tally::{Record, tallies};
use crate::{Error, Result};

const USUAL_DIFFERENCES: [f64; 4] = [0.05, 0.1, 0.15, 0.2];

pub(super) fn overall(data: &Data) -> (Tally, Option<Stopping>) {
    let mut record = Record::default();
    data.human_against_model().for_each(|vote| record.add(vote, 0));
    let (tally, rate) = record.tally();
    (tally, rate.map(stopping))
}

/// By model, prompt, language, human writer and deciding criterion.
pub(super) fn in_parts(data: &Data) -> [Vec<Slice>; 5] {
    let system = |variant: &Variant| data.systems[variant.system as usize].name.clone();
    let criteria: Vec<&str> = Criterion::ALL.iter().map(|criterion| criterion.as_str()).chain([""]).collect();
    let criterion = |vote: &Vote| vote.criterion.map_or(Criterion::ALL.len(), |criterion| criterion as usize);
    [
        by_side(data, 1, system),
        by_side(data, 1, |variant| variant.prompt.clone()),
        by_side(data, 1, |variant| variant.language.clone()),
        by_side(data, 0, system),
        slices(data, &criteria, criterion),
    ]
}

/// Parts the votes by something about the human side (0) or the model's (1).
fn by_side(data: &Data, side: usize, name: impl Fn(&Variant) -> String) -> Vec<Slice> {
    let of_variant: Vec<String> = data.variants.iter().map(name).collect();
    let names: Vec<&str> = BTreeSet::from_iter(of_variant.iter().map(String::as_str)).into_iter().collect();
    let parts: Vec<usize> = of_variant.iter().map(|own| names.partition_point(|name| *name < own.as_str())).collect();
    slices(data, &names, |vote| parts[vote.sides[side] as usize])
}

fn slices(data: &Data, names: &[&str], part: impl Fn(&Vote) -> usize) -> Vec<Slice> {
    let mut records = vec![Record::default(); names.len()];
    data.human_against_model().for_each(|vote| records[part(vote)].add(vote, 0));
    let named = names.iter().zip(tallies(records)).map(|(&name, tally)| Slice { name: name.into(), tally });
    named.filter(|slice| slice.tally.comparisons > 0).collect()
}

fn stopping(rate: Rate) -> Stopping {
    let evidence = evidence(&rate);
    let leader = if rate.estimate > 0.5 { Kind::Human } else { Kind::Model };
    let design_effect = rate.votes as f64 / rate.effective_votes;
    Stopping {
        preferred: evidence.filter(|evidence| *evidence >= DECISIVE_EVIDENCE).map(|_| leader),
        evidence,
        design_effect,
        votes_needed: USUAL_DIFFERENCES.map(|difference| needed(difference, design_effect, rate.votes as u64)).into(),
    }
}

fn needed(difference: f64, design_effect: f64, cast: u64) -> VotesNeeded {
    let in_all = votes_needed(difference, design_effect);
    VotesNeeded { difference, in_all, still: in_all.saturating_sub(cast) }
}

/// Adds to the report the votes needed to tell a win-rate this many percentage points from 50%.
pub fn plan_for_difference(report: &mut Report, points: f64) -> Result<()> {
    if !(0.1..=49.0).contains(&points) {
        return Err(Error::Invalid(
            "give the difference in percentage points, from 0.1 to 49: 8 means 58% against 50%".into(),
        ));
    }
    if let Some(Stopping { votes_needed, design_effect, .. }) = &mut report.stopping {
        votes_needed.push(needed(points / 100.0, *design_effect, report.human_vs_model.comparisons));
        votes_needed.sort_by(|a, b| a.difference.total_cmp(&b.difference));
        votes_needed.dedup();
    }
    Ok(())
}
