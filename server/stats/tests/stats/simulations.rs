//! Seeded studies with a known truth. Evaluators and articles each shift the log-odds with a standard deviation of 1.
//!
//! `--nocapture` prints the figures that `docs/statistics.md` quotes.

use blindpair_stats::{Comparison, DECISIVE_EVIDENCE, Observation, Ranking, Rate, Strength, evidence};
use rand::distr::Open01;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

const RUNS: u64 = 2000;
const SYSTEMS: usize = 5;

#[derive(Debug, Clone, Copy)]
struct Design {
    evaluators: usize,
    articles: usize,
    votes: usize,
    /// The nth evaluator votes an nth as often as the first, as volunteers tend to.
    uneven: bool,
}

const fn even(evaluators: usize, articles: usize, votes: usize) -> Design {
    Design { evaluators, articles, votes, uneven: false }
}

const fn uneven(evaluators: usize, articles: usize, votes: usize) -> Design {
    Design { evaluators, articles, votes, uneven: true }
}

type Random = Xoshiro256PlusPlus;

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn effects(count: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| Normal::standard().inverse_cdf(random.sample(Open01))).collect()
}

/// The log-odds at which the mean over all evaluators and articles is `rate`.
fn log_odds_for(rate: f64) -> f64 {
    let shifts: Vec<f64> =
        (0..4000).map(|i| 2_f64.sqrt() * Normal::standard().inverse_cdf((f64::from(i) + 0.5) / 4000.0)).collect();
    let mean_at = |log_odds: f64| shifts.iter().map(|shift| logistic(log_odds + shift)).sum::<f64>() / 4000.0;
    (0..200).fold(0.0, |log_odds, _| log_odds + 4.0 * (rate - mean_at(log_odds)))
}

impl Design {
    /// Who judges what, one evaluator after another. Nobody sees an article again before they have seen all.
    fn ballots(self, random: &mut Random) -> Vec<(usize, usize)> {
        let weight = |evaluator: usize| if self.uneven { 1.0 / (evaluator + 1) as f64 } else { 1.0 };
        let total: f64 = (0..self.evaluators).map(weight).sum();
        let (mut ballots, mut due) = (Vec::new(), 0.0);
        let mut articles: Vec<usize> = (0..self.articles).collect();
        for evaluator in 0..self.evaluators {
            due += self.votes as f64 * weight(evaluator) / total;
            articles.shuffle(random);
            let own = due.round() as usize - ballots.len();
            ballots.extend(articles.iter().cycle().take(own).map(|&article| (evaluator, article)));
        }
        ballots
    }

    fn votes(self, log_odds: f64, random: &mut Random) -> Vec<Observation> {
        let (evaluators, articles) = (effects(self.evaluators, random), effects(self.articles, random));
        let ballots = self.ballots(random);
        let vote = |(evaluator, article): (usize, usize)| {
            let won = random.random_bool(logistic(log_odds + evaluators[evaluator] + articles[article]));
            Observation { article: article as u32, evaluator: evaluator as u32, value: f64::from(won) }
        };
        ballots.into_iter().map(vote).collect()
    }
}

fn share_of_runs(holds: impl Fn(&mut Random) -> bool + Sync) -> f64 {
    (0..RUNS).into_par_iter().filter(|&seed| holds(&mut Random::seed_from_u64(seed))).count() as f64 / RUNS as f64
}

#[test]
fn intervals_cover_the_true_rate_and_are_not_needlessly_wide() {
    let designs = [
        even(3, 63, 146),
        even(6, 30, 146),
        even(6, 63, 146),
        even(12, 63, 300),
        even(30, 30, 146),
        even(30, 63, 146),
        even(30, 63, 600),
        even(100, 63, 2000),
        even(60, 6, 300),
        uneven(10, 63, 146),
        uneven(40, 200, 600),
    ];
    let mut missed = Vec::new();
    for design in designs {
        let coverages = [0.5, 0.6, 0.8, 0.95].map(|truth| {
            let log_odds = log_odds_for(truth);
            let coverage = share_of_runs(|random| {
                let interval = Rate::of(design.votes(log_odds, random)).unwrap().interval();
                (interval.low..=interval.high).contains(&truth)
            });
            let most = if design.evaluators >= 30 && truth <= 0.6 { 0.98 } else { 1.0 };
            missed.extend((!(0.93..=most).contains(&coverage)).then_some((design, truth, coverage)));
            coverage
        });
        println!("{design:?} covers {coverages:.3?}");
    }
    assert!(missed.is_empty(), "{missed:?}");
}

/// The share of studies in which `rule` ever fires, when it is asked after every vote.
fn ever_fires(design: Design, truth: f64, in_turn: bool, rule: impl Fn(&Rate) -> bool + Sync) -> f64 {
    let log_odds = log_odds_for(truth);
    share_of_runs(|random| {
        let mut votes = design.votes(log_odds, random);
        if !in_turn {
            votes.shuffle(random);
        }
        let mut so_far: Vec<Observation> = Vec::new();
        votes.into_iter().any(|vote| {
            let place =
                so_far.partition_point(|other| (other.article, other.evaluator) < (vote.article, vote.evaluator));
            so_far.insert(place, vote);
            rule(&Rate::of(so_far.clone()).unwrap())
        })
    })
}

#[test]
fn looking_after_every_vote_raises_few_false_alarms() {
    let is_settled = |rate: &Rate| evidence(rate).unwrap_or(0.0) >= DECISIVE_EVIDENCE;
    let mut missed = Vec::new();
    for design in [even(6, 30, 146), even(20, 63, 400), uneven(20, 63, 200)] {
        for in_turn in [false, true] {
            let false_alarms = ever_fires(design, 0.5, in_turn, is_settled);
            println!("{design:?}, one evaluator after another: {in_turn}; false alarms {false_alarms:.4}");
            missed.extend((false_alarms > 0.05).then_some((design, in_turn, false_alarms)));
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
    let by_p_value = ever_fires(even(20, 63, 400), 0.5, true, |rate| rate.p_value() < 0.05);
    let found = ever_fires(even(6, 30, 146), 0.95, false, is_settled);
    println!("watching p raises {by_p_value:.3}; a true rate of 0.95 is found in {found:.3}");
    assert!(by_p_value > 0.05 && found > 0.9);
}

/// Five equal systems. Each evaluator and each article favours some, by `favour` in a pair's log-odds.
fn ranking(design: Design, favour: f64, random: &mut Random) -> Ranking {
    let tastes = effects(design.evaluators * SYSTEMS, random);
    let merits = effects(design.articles * SYSTEMS, random);
    let comparisons = design.ballots(random).into_iter().map(|(evaluator, article)| {
        let first = random.random_range(0..SYSTEMS);
        let systems = [first, (first + random.random_range(1..SYSTEMS)) % SYSTEMS];
        let [a, b] = systems.map(|system| tastes[evaluator * SYSTEMS + system] + merits[article * SYSTEMS + system]);
        let value = f64::from(random.random_bool(logistic(favour * (a - b) / 2_f64.sqrt())));
        let outcome = Observation { article: article as u32, evaluator: evaluator as u32, value };
        Comparison { systems: systems.map(|system| system as u32), outcome }
    });
    Ranking::of(&Vec::from_iter(comparisons), 1000, random.random()).unwrap()
}

#[test]
fn strengths_are_covered_and_no_winner_is_named_among_equals() {
    let mut missed = Vec::new();
    for (design, favour) in [(even(6, 30, 146), 1.0), (even(30, 63, 600), 1.0), (even(30, 63, 600), 0.0)] {
        let rankings = (0..500).into_par_iter().map(|seed| ranking(design, favour, &mut Random::seed_from_u64(seed)));
        let rankings: Vec<Ranking> = rankings.collect();
        let share = |holds: fn(&Strength) -> bool| {
            rankings.iter().flat_map(|all| &all.strengths).filter(|one| holds(one)).count() as f64 / 2500.0
        };
        let covered = share(|one| (one.interval.low..=one.interval.high).contains(&0.2));
        let (ranked, named) = (share(|one| one.ranks == [1, SYSTEMS]), 5.0 * share(|one| one.ranks == [1, 1]));
        println!("{design:?}, favour {favour}: covers {covered:.3}; ranks {ranked:.3}; a winner {named:.3}");
        missed.extend((named > 0.05 || ranked < 0.93 || !(0.93..=0.99).contains(&covered)).then_some((design, favour)));
    }
    assert!(missed.is_empty(), "{missed:?}");
}
