//! From votes to rates.

use blindpair_domain::Choice;
use blindpair_domain::results::{Estimate, Tally};
use blindpair_stats::{MIN_CLUSTERS, Observation, Rate, holm};

use super::data::Vote;

/// The votes that one side has gathered.
#[derive(Clone, Default)]
pub(super) struct Record {
    outcomes: Vec<Observation>,
    both_bad: u64,
}

impl Record {
    pub fn add(&mut self, vote: &Vote, side: usize) {
        self.outcomes.push(vote.outcome(side));
        self.both_bad += u64::from(vote.choice == Choice::BothBad);
    }

    pub fn tally(self) -> (Tally, Option<Rate>) {
        let count = |value| self.outcomes.iter().filter(|outcome| outcome.value == value).count() as u64;
        let (wins, ties, losses) = (count(1.0), count(0.5), count(0.0));
        let rate = Rate::of(self.outcomes);
        let (shown, p_value) = (rate.map(estimate), rate.map(|rate| rate.p_value()));
        let tally = Tally {
            comparisons: wins + ties + losses,
            wins,
            ties,
            both_bad: self.both_bad,
            losses,
            win_rate: shown.map(|shown| shown.rate),
            ci_low: shown.map(|shown| shown.ci_low),
            ci_high: shown.map(|shown| shown.ci_high),
            does_not_cover: shown.and_then(|shown| shown.does_not_cover),
            p_value,
            p_adjusted: p_value,
        };
        (tally, rate)
    }
}

/// The rows of one table, whose p-values are corrected together.
pub(super) fn tallies(records: impl IntoIterator<Item = Record>) -> Vec<Tally> {
    let mut tallies: Vec<Tally> = records.into_iter().map(|record| record.tally().0).collect();
    let p_values: Vec<f64> = tallies.iter().filter_map(|tally| tally.p_value).collect();
    let tested = tallies.iter_mut().filter_map(|tally| tally.p_adjusted.as_mut());
    tested.zip(holm(&p_values)).for_each(|(p_value, adjusted)| *p_value = adjusted);
    tallies
}

pub(super) fn share(observations: impl Iterator<Item = Observation>) -> Option<Estimate> {
    Rate::of(observations.collect()).map(estimate)
}

pub(super) fn estimate(rate: Rate) -> Estimate {
    let does_not_cover = match (rate.evaluators < MIN_CLUSTERS, rate.articles < MIN_CLUSTERS) {
        (true, true) => Some("other evaluators or other articles"),
        (true, false) => Some("other evaluators"),
        (false, true) => Some("other articles"),
        (false, false) => None,
    };
    let interval = rate.interval();
    Estimate {
        comparisons: rate.votes as u64,
        rate: rate.estimate,
        ci_low: interval.low,
        ci_high: interval.high,
        does_not_cover,
    }
}
