//! Bradley-Terry where the plain estimate does not exist.

use blindpair_stats::{Comparison, Observation, Ranking};

/// Each meeting is two systems, with the first one's wins and losses.
fn rank(meetings: &[([u32; 2], u32, u32)]) -> Ranking {
    let outcomes =
        meetings.iter().flat_map(|&(systems, wins, losses)| (0..wins + losses).map(move |i| (systems, i < wins)));
    let comparison = |((systems, won), i): (_, u32)| Comparison {
        systems,
        outcome: Observation { article: i % 31, evaluator: i % 11, value: f64::from(won) },
    };
    let ranking = Ranking::of(&Vec::from_iter(outcomes.zip(0..).map(comparison)), 1000, 1).unwrap();
    assert!((ranking.strengths.iter().map(|one| one.estimate).sum::<f64>() - 1.0).abs() < 1e-9);
    for one in &ranking.strengths {
        assert!(0.0 <= one.interval.low && one.interval.low < one.estimate, "{one:?}");
        assert!(one.estimate < one.interval.high && one.interval.high <= 1.0, "{one:?}");
    }
    ranking
}

fn ranks(ranking: &Ranking) -> Vec<[usize; 2]> {
    ranking.strengths.iter().map(|one| one.ranks).collect()
}

#[test]
fn an_unbeaten_system_comes_first() {
    let ranking = rank(&[([0, 1], 60, 0), ([0, 2], 60, 0), ([1, 2], 31, 29)]);
    assert!(ranking.regularised);
    assert_eq!(ranks(&ranking), [[1, 1], [2, 3], [2, 3]]);
}

#[test]
fn a_vote_or_two_name_no_winner() {
    for wins in 1..=3 {
        assert_eq!(ranks(&rank(&[([0, 1], wins, 0)])), [[1, 2], [1, 2]]);
    }
}

#[test]
fn systems_that_never_met_are_not_ranked_against_each_other() {
    let ranking = rank(&[([0, 1], 9000, 1000), ([2, 3], 50, 50)]);
    assert_eq!(Vec::from_iter(ranking.strengths.iter().map(|one| one.group)), [0, 0, 1, 1]);
    assert_eq!(ranks(&ranking), [[1, 3], [2, 4], [1, 4], [1, 4]]);
    let odds = ranking.strengths[0].estimate / ranking.strengths[1].estimate;
    assert!((odds - 9.0).abs() < 0.01, "{odds}");
}

#[test]
fn a_long_chain_of_whitewashes_stays_finite_and_in_order() {
    let ranking = rank(&Vec::from_iter((0..7).map(|system| ([system, system + 1], 300, 0))));
    assert!(ranking.strengths.is_sorted_by(|a, b| a.estimate > b.estimate));
}
