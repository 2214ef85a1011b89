//! The writing of one text: one line of tokens, or in beam search several.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sha2::{Digest, Sha256};

use super::choice::{Choice, Distribution, repeats};
use super::network::Feed;
use super::{Completion, Ending, Generator, Search, Settings};
use crate::files::{Error, Result};
use crate::kernels::Cache;

#[derive(Clone, Default)]
struct Line {
    tokens: Vec<u32>,
    log_probabilities: Vec<f32>,
    score: f32,
}

impl Line {
    fn push(&mut self, choice: Choice) {
        self.tokens.push(choice.token);
        self.log_probabilities.push(choice.log_probability);
        self.score += choice.log_probability;
    }
}

pub struct Run<'a> {
    generator: &'a Generator,
    settings: &'a Settings,
    pub prompt_tokens: usize,
    /// What the decoder reads before it writes: the prompt, or with an encoder the start token.
    opening: Vec<u32>,
    memory: Option<Cache>,
    lines: Vec<(Line, Cache)>,
    /// In beam search, the best lines that have ended, best first, with scores that allow for their lengths.
    ended: Vec<(Line, Ending)>,
    random: Xoshiro256PlusPlus,
}

impl<'a> Run<'a> {
    /// Takes over the longest start that one of the `others` has already read, such as a system prompt.
    pub fn new<'o>(
        generator: &'a Generator,
        settings: &'a Settings,
        prompt: Vec<u32>,
        others: impl Iterator<Item = &'o Self>,
    ) -> Result<Self>
    where
        'a: 'o,
    {
        let network = &generator.network;
        let seed = if let Search::Sample { seed, .. } = settings.search { seed } else { 0 };
        let digest =
            prompt.iter().chain([&seed]).fold(Sha256::new(), |hash, word| hash.chain_update(word.to_le_bytes()));
        let (prompt_tokens, memory) = (prompt.len(), network.encode(&prompt)?);
        let opening = network.start_token().map_or(prompt, |token| vec![token]);
        let mut cache = network.cache(opening.len() + settings.max_tokens)?;
        // The last token is always read, since its output is needed.
        let shared = others.map(|other| (other.has_read(&opening[..opening.len() - 1]), &other.lines[0].1));
        if let Some((length @ 1.., source)) = shared.max_by_key(|(length, _)| *length) {
            cache.copy_from(source, length)?;
        }
        let (lines, random) = (vec![(Line::default(), cache)], Xoshiro256PlusPlus::from_seed(digest.finalize().into()));
        Ok(Self { generator, settings, prompt_tokens, opening, memory, lines, ended: Vec::new(), random })
    }

    fn has_read(&self, tokens: &[u32]) -> usize {
        self.opening.iter().take(self.lines[0].1.length).zip(tokens).take_while(|(own, token)| own == token).count()
    }

    /// The tokens of the opening that are still to be read.
    pub fn waiting(&self) -> usize {
        self.opening.len().saturating_sub(self.lines[0].1.length)
    }

    /// This step's tokens. Those of the opening are taken from `allowance`.
    pub fn feeds(&mut self, allowance: &mut usize) -> Vec<Feed<'_>> {
        let (waiting, memory) = (self.waiting(), self.memory.as_ref());
        if waiting == 0 {
            let lines = self.lines.iter_mut();
            return lines
                .map(|(line, cache)| Feed { tokens: &line.tokens[line.tokens.len() - 1..], cache, memory, outputs: 1 })
                .collect();
        }
        let (count, cache) = (waiting.min(*allowance), &mut self.lines[0].1);
        *allowance -= count;
        let feed = Feed {
            tokens: &self.opening[cache.length..][..count],
            cache,
            memory,
            outputs: usize::from(count == waiting),
        };
        if count == 0 { Vec::new() } else { vec![feed] }
    }

    /// Takes a row of logits for each line, or none while the opening is being read. Gives the text once it has ended.
    pub fn advance(&mut self, logits: &[&[f32]]) -> Result<Option<Completion>> {
        let mut next = Vec::new();
        for (logits, (line, _)) in logits.iter().zip(&self.lines) {
            let mut banned = repeats(&line.tokens, self.settings.no_repeat_ngram);
            if line.tokens.len() < self.settings.min_tokens {
                banned.extend(self.generator.vocabulary.ends.iter().filter(|&&end| (end as usize) < logits.len()));
            }
            let distribution = Distribution::new(logits, banned);
            next.push(distribution.ok_or_else(|| Error::Invalid("the model's output is not a number".into()))?);
        }
        let choice = match self.settings.search {
            _ if next.is_empty() => return Ok(None),
            Search::Greedy => next[0].best(1)[0],
            Search::Sample { temperature, top_p, .. } => next[0].sample(temperature, top_p, &mut self.random),
            Search::Beams { width, length_penalty } => return self.advance_beams(&next, width, length_penalty),
        };
        self.lines[0].0.push(choice);
        let line = &self.lines[0].0;
        self.ending(line)?.map(|ending| self.completion(line, ending)).transpose()
    }

    /// Follows transformers' beam search with its default rule for stopping.
    fn advance_beams(
        &mut self,
        next: &[Distribution],
        width: usize,
        length_penalty: f32,
    ) -> Result<Option<Completion>> {
        // Enough that `width` lines go on even if every end token ranks above them.
        let considered = width * (1 + self.generator.vocabulary.ends.len()).max(2);
        let mut candidates: Vec<(usize, Choice)> = Vec::new();
        for (parent, next) in next.iter().enumerate() {
            candidates.extend(next.best(considered).into_iter().map(|choice| (parent, choice)));
        }
        let score = |(parent, choice): &(usize, Choice)| self.lines[*parent].0.score + choice.log_probability;
        candidates.sort_by(|first, second| score(second).total_cmp(&score(first)));
        let by_length = |line: &Line| line.score / (line.tokens.len() as f32).powf(length_penalty);
        let mut going_on = Vec::new();
        for (rank, (parent, choice)) in candidates.into_iter().take(considered).enumerate() {
            let mut line = self.lines[parent].0.clone();
            line.push(choice);
            match self.ending(&line)? {
                Some(ending) if rank < width => self.ended.push((Line { score: by_length(&line), ..line }, ending)),
                None if going_on.len() < width => going_on.push((parent, line)),
                _ => {}
            }
        }
        self.ended.sort_by(|(first, _), (second, _)| second.score.total_cmp(&first.score));
        let to_beat = self.ended.get(width - 1).map_or(f32::NEG_INFINITY, |(line, _)| line.score);
        match self.ended.first() {
            Some((best, ending)) if going_on.first().is_none_or(|(_, line)| by_length(line) <= to_beat) => {
                self.completion(best, *ending).map(Some)
            }
            _ => self.branch(going_on).map(|()| None),
        }
    }

    /// A parent's first child takes its cache. Further children copy it into the cache of a line that has died out.
    fn branch(&mut self, children: Vec<(usize, Line)>) -> Result<()> {
        let mut caches: Vec<Option<Cache>> = self.lines.drain(..).map(|(_, cache)| Some(cache)).collect();
        let childless = (0..caches.len()).filter(|line| children.iter().all(|(parent, _)| parent != line));
        let mut spare: Vec<Cache> = childless.filter_map(|line| caches[line].take()).collect();
        let parents: Vec<usize> = children.iter().map(|(parent, _)| *parent).collect();
        for (parent, line) in children {
            let cache = if let Some(cache) = caches[parent].take() {
                cache
            } else {
                let sibling = &self.lines[parents.iter().take_while(|&&other| other != parent).count()].1;
                let new = || self.generator.network.cache(self.opening.len() + self.settings.max_tokens);
                let mut cache = spare.pop().map_or_else(new, Ok)?;
                cache.copy_from(sibling, sibling.length)?;
                cache
            };
            self.lines.push((line, cache));
        }
        Ok(())
    }

    fn ending(&self, line: &Line) -> Result<Option<Ending>> {
        let (vocabulary, last) = (&self.generator.vocabulary, line.tokens[line.tokens.len() - 1]);
        Ok(if vocabulary.ends.contains(&last) {
            Some(Ending::EndToken)
        } else if self.settings.stop_at_line_break && vocabulary.decode(&[last])?.contains('\n') {
            Some(Ending::LineBreak)
        } else {
            (line.tokens.len() >= self.settings.max_tokens).then_some(Ending::TokenLimit)
        })
    }

    fn completion(&self, line: &Line, ending: Ending) -> Result<Completion> {
        let Line { tokens, log_probabilities, .. } = line.clone();
        let mut text =
            self.generator.vocabulary.decode(&tokens[..tokens.len() - usize::from(ending == Ending::EndToken)])?;
        if ending == Ending::LineBreak {
            text.truncate(text.find('\n').unwrap_or(text.len()));
        }
        Ok(Completion { text, tokens, log_probabilities, ending })
    }
}
