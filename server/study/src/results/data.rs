//! A study in memory. Everything is numbered in order of name and sorted, so that no figure depends on the
//! database's ids or on the order of its rows.

use blindpair_domain::{Check, Choice, Criterion, Kind};
use blindpair_stats::Observation;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::numbers::Numbers;
use super::rows::{Evaluator, Rows, System};
use super::scores::Scores;
use crate::Result;

/// A system with one prompt, in one language. With an article, it names a summary.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    pub system: u32,
    pub language: String,
    pub prompt: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SummaryKey {
    pub variant: u32,
    pub article: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Text {
    pub characters: u32,
    pub withheld: bool,
}

/// Indexes of a vote's three answers.
pub(super) const FIRST: usize = 0;
pub(super) const TIE: usize = 1;
pub(super) const SECOND: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Vote {
    pub article: u32,
    pub evaluator: u32,
    /// Variants in ascending order, which puts a human side first.
    pub sides: [u32; 2],
    pub first_is_a: bool,
    pub choice: Choice,
    pub criterion: Option<Criterion>,
    pub check: Option<Check>,
    pub simulated: bool,
    pub milliseconds: Option<u32>,
    /// An index into [`Data::pairs`], for a vote that counts.
    pub pair: u32,
}

impl Vote {
    pub fn answer(&self) -> usize {
        match self.choice.winner() {
            None => TIE,
            Some(side) if (side == 0) == self.first_is_a => FIRST,
            Some(_) => SECOND,
        }
    }

    /// The outcome for side 0 or 1.
    pub fn outcome(&self, side: usize) -> Observation {
        let first = 1.0 - self.answer() as f64 / 2.0;
        self.observe(if side == 0 { first } else { 1.0 - first })
    }

    pub fn observe(&self, value: f64) -> Observation {
        Observation { article: self.article, evaluator: self.evaluator, value }
    }
}

pub(super) struct Pair {
    pub article: u32,
    pub sides: [u32; 2],
    /// By answer.
    pub votes: [u32; 3],
    /// When both texts are known.
    pub characters: Option<[u32; 2]>,
    pub is_human_against_model: bool,
}

pub(super) struct Data {
    /// People first, then models, then the rest.
    pub systems: Vec<System>,
    pub articles: Vec<String>,
    /// Those who have voted.
    pub evaluators: Vec<Evaluator>,
    pub variants: Vec<Variant>,
    pub texts: FxHashMap<SummaryKey, Text>,
    pub scores: Vec<Scores>,
    /// The votes that count.
    pub votes: Vec<Vote>,
    /// Attention checks, and the votes of excluded evaluators.
    pub set_aside: Vec<Vote>,
    pub pairs: Vec<Pair>,
}

impl Data {
    pub fn index(mut rows: Rows) -> Result<Self> {
        rows.systems.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        rows.articles.sort_unstable_by(|a, b| a.1.cmp(&b.1));
        rows.evaluators.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let numbers = Numbers::new(&rows);
        let groups: Vec<Vec<Vote>> = rows.votes.par_iter().map(|group| numbers.votes(group)).collect::<Result<_>>()?;
        let mut votes = groups.concat();
        drop((groups, rows.votes));
        let evaluators = keep_voters(rows.evaluators, &mut votes);
        votes.par_sort_unstable();
        let is_set_aside = |vote: &mut Vote| vote.check.is_some() || evaluators[vote.evaluator as usize].excluded != 0;
        let set_aside = votes.extract_if(.., is_set_aside).collect();
        let scores =
            rows.scores.into_par_iter().map(|(of, groups)| Scores::index(of.shown, &groups, &numbers, &rows.systems));
        let mut data = Self {
            scores: scores.collect(),
            texts: rows.texts.iter().flat_map(|group| numbers.texts(group)).collect(),
            articles: rows.articles.into_iter().map(|(_, name)| name).collect(),
            systems: rows.systems,
            variants: numbers.variants,
            evaluators,
            votes: Vec::new(),
            set_aside,
            pairs: Vec::new(),
        };
        votes.chunk_by_mut(|a, b| a.article == b.article).for_each(|on_article| data.add_pairs(on_article));
        Ok(Self { votes, ..data })
    }

    fn add_pairs(&mut self, on_article: &mut [Vote]) {
        let mut numbers = FxHashMap::default();
        for vote in on_article {
            let Vote { article, sides, .. } = *vote;
            vote.pair = *numbers.entry(sides).or_insert_with(|| {
                let [first, second] = sides.map(|variant| self.texts.get(&SummaryKey { variant, article }));
                let characters = first.zip(second).map(|(first, second)| [first.characters, second.characters]);
                let is_human_against_model = sides.map(|side| self.system_of(side).kind) == [Kind::Human, Kind::Model];
                self.pairs.push(Pair { article, sides, votes: [0; 3], characters, is_human_against_model });
                self.pairs.len() as u32 - 1
            });
            self.pairs[vote.pair as usize].votes[vote.answer()] += 1;
        }
    }

    pub fn variant(&self, number: u32) -> &Variant {
        &self.variants[number as usize]
    }

    pub fn system_of(&self, variant: u32) -> &System {
        &self.systems[self.variant(variant).system as usize]
    }

    pub fn pair_of(&self, vote: &Vote) -> &Pair {
        &self.pairs[vote.pair as usize]
    }

    pub fn human_against_model(&self) -> impl Iterator<Item = &Vote> + Clone {
        self.votes.iter().filter(|vote| self.pair_of(vote).is_human_against_model)
    }
}

/// Someone who only opened the link is in no export, so must not shift the others' numbers.
fn keep_voters(evaluators: Vec<Evaluator>, votes: &mut [Vote]) -> Vec<Evaluator> {
    let mut has_voted = vec![false; evaluators.len()];
    votes.iter().for_each(|vote| has_voted[vote.evaluator as usize] = true);
    let voters_before: Vec<u32> =
        has_voted.iter().scan(0, |count, &voted| Some(std::mem::replace(count, *count + u32::from(voted)))).collect();
    votes.iter_mut().for_each(|vote| vote.evaluator = voters_before[vote.evaluator as usize]);
    evaluators.into_iter().zip(has_voted).filter_map(|(evaluator, voted)| voted.then_some(evaluator)).collect()
}
