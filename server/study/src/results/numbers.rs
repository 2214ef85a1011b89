//! From the database's ids to positions in [`super::Data`].

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::data::{SummaryKey, Text, Variant, Vote};
use super::rows::{Rows, TextGroup, VoteGroup, unpack};
use crate::Result;

/// An id is missing only if its row was deleted during the reading.
pub(super) struct Numbers {
    systems: FxHashMap<i64, u32>,
    articles: FxHashMap<i64, u32>,
    evaluators: FxHashMap<i64, u32>,
    pub variants: Vec<Variant>,
}

impl Numbers {
    pub fn new(rows: &Rows) -> Self {
        let systems: FxHashMap<i64, u32> = rows.systems.iter().map(|system| system.id).zip(0..).collect();
        let voted = rows.votes.iter().flat_map(|group| {
            [(group.system_a, &group.language, &group.prompt_a), (group.system_b, &group.language, &group.prompt_b)]
        });
        let written = rows.texts.iter().map(|group| (group.system_id, &group.language, &group.prompt));
        let scored = rows.scores.iter().flat_map(|(_, groups)| groups);
        let all = voted.chain(written).chain(scored.map(|group| (group.system_id, &group.language, &group.prompt)));
        let distinct: BTreeSet<_> =
            all.filter_map(|(id, language, prompt)| Some((*systems.get(&id)?, language, prompt))).collect();
        let variant = |(system, language, prompt): (u32, &String, &String)| Variant {
            system,
            language: language.clone(),
            prompt: prompt.clone(),
        };
        Self {
            variants: distinct.into_iter().map(variant).collect(),
            articles: rows.articles.iter().map(|article| article.0).zip(0..).collect(),
            evaluators: rows.evaluators.iter().map(|evaluator| evaluator.id).zip(0..).collect(),
            systems,
        }
    }

    fn variant(&self, system: i64, language: &str, prompt: &str) -> Option<u32> {
        let sought = (*self.systems.get(&system)?, language, prompt);
        let found = self.variants.binary_search_by(|one| (one.system, &*one.language, &*one.prompt).cmp(&sought));
        found.ok().map(|position| position as u32)
    }

    /// One for each id in the packed column `articles`.
    pub fn summaries(&self, system: i64, language: &str, prompt: &str, articles: &str) -> Vec<Option<SummaryKey>> {
        let variant = self.variant(system, language, prompt);
        unpack(articles).map(|id| Some(SummaryKey { variant: variant?, article: *self.articles.get(&id?)? })).collect()
    }

    pub fn texts(&self, group: &TextGroup) -> impl Iterator<Item = (SummaryKey, Text)> {
        let keys = self.summaries(group.system_id, &group.language, &group.prompt, &group.articles);
        let members = keys.into_iter().zip(unpack(&group.characters));
        members.filter_map(|(key, characters)| {
            Some((key?, Text { characters: characters?, withheld: group.withheld != 0 }))
        })
    }

    pub fn votes(&self, group: &VoteGroup) -> Result<Vec<Vote>> {
        let a = self.variant(group.system_a, &group.language, &group.prompt_a);
        let Some((a, b)) = a.zip(self.variant(group.system_b, &group.language, &group.prompt_b)) else {
            return Ok(Vec::new());
        };
        let shared = Vote {
            article: 0,
            evaluator: 0,
            sides: [a.min(b), a.max(b)],
            first_is_a: a <= b,
            choice: group.choice.parse()?,
            criterion: group.criterion.as_deref().map(str::parse).transpose()?,
            check: group.attention_check.as_deref().map(str::parse).transpose()?,
            simulated: group.simulated != 0,
            milliseconds: None,
            pair: 0,
        };
        let members = unpack(&group.evaluators).zip(unpack(&group.articles)).zip(unpack(&group.milliseconds));
        let votes = members.filter_map(|((evaluator, article), milliseconds)| {
            let (evaluator, article) = (*self.evaluators.get(&evaluator?)?, *self.articles.get(&article?)?);
            Some(Vote { evaluator, article, milliseconds, ..shared })
        });
        Ok(votes.collect())
    }
}
