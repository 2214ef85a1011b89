//! Continuous batching. Each step carries the next token of every text under way, and a stretch of waiting prompts.

use rayon::prelude::*;

use super::run::Run;
use super::{Completion, Generator, Search, Settings};
use crate::files::{Error, Result, available_memory};
use crate::ops::floats;

/// Enough for the products to run at full speed, and few enough that the activations stay in the processor's cache.
const PROMPT_TOKENS_IN_STEP: usize = 576;
/// With this, a 7B model at four bits stays under 8 GiB.
const CPU_CACHE_BYTES: usize = 2 << 30;

impl Generator {
    /// Continues each prompt, and hands its text to `deliver` as soon as it is finished. A text is the same whatever
    /// else is in the batch. When `stopping` says so, the texts under way are dropped.
    pub fn generate<T: Send>(
        &self,
        settings: &Settings,
        prompts: impl Iterator<Item = (T, Vec<u32>)>,
        mut deliver: impl FnMut(T, Result<Completion>),
        stopping: impl Fn() -> bool,
    ) -> Result<()> {
        let mut batch = Batch::new(self, settings);
        let mut prompts = prompts.fuse().peekable();
        while !stopping() {
            if batch.wants_more()
                && let Some((tag, prompt)) = prompts.next_if(|(_, prompt)| batch.runs.is_empty() || batch.fits(prompt))
            {
                match batch.start(prompt) {
                    Ok(run) => batch.runs.push((tag, run)),
                    Err(error) => deliver(tag, Err(error)),
                }
            } else if batch.runs.is_empty() {
                break;
            } else {
                batch.step(&mut deliver)?;
            }
        }
        Ok(())
    }
}

struct Batch<'a, T> {
    generator: &'a Generator,
    settings: &'a Settings,
    runs: Vec<(T, Run<'a>)>,
    most_runs: usize,
    free_memory: usize,
}

impl<'a, T: Send> Batch<'a, T> {
    fn new(generator: &'a Generator, settings: &'a Settings) -> Self {
        // More rows than this no longer make a step cheaper for each, and only put off the first finished text.
        let rows = (8 * rayon::current_num_threads()).clamp(16, 64);
        let most_runs = rows.div_ceil(beams(settings));
        Self { generator, settings, runs: Vec::new(), most_runs, free_memory: available_memory() as usize }
    }

    fn wants_more(&self) -> bool {
        let waiting: usize = self.runs.iter().map(|(_, run)| run.waiting()).sum();
        self.runs.len() < self.most_runs && waiting < PROMPT_TOKENS_IN_STEP
    }

    fn bytes_for(&self, prompt_tokens: usize) -> usize {
        let (network, beams) = (&self.generator.network, beams(self.settings));
        let copies_of_prompt = if network.start_token().is_some() { 1 } else { beams };
        network.cache_bytes(copies_of_prompt * prompt_tokens + beams * self.settings.max_tokens)
    }

    fn fits(&self, prompt: &[u32]) -> bool {
        let used: usize = self.runs.iter().map(|(_, run)| self.bytes_for(run.prompt_tokens)).sum();
        used + self.bytes_for(prompt.len()) <= CPU_CACHE_BYTES.min(self.free_memory / 2)
    }

    fn start(&self, prompt: Vec<u32>) -> Result<Run<'a>> {
        if prompt.is_empty() {
            return Err(Error::Invalid("the prompt has no tokens".into()));
        }
        let needed = self.bytes_for(prompt.len());
        if self.generator.network.device().is_cpu() && needed > self.free_memory {
            let (model, available) = (format!("a prompt of {} tokens", prompt.len()), self.free_memory as u64);
            return Err(Error::TooLarge { model, needed: needed as u64, available });
        }
        self.generator.network.check(&prompt)?;
        Run::new(self.generator, self.settings, prompt, self.runs.iter().map(|(_, run)| run))
    }

    fn step(&mut self, deliver: &mut impl FnMut(T, Result<Completion>)) -> Result<()> {
        let network = &self.generator.network;
        let (mut feeds, mut allowance, mut row_counts) = (Vec::new(), PROMPT_TOKENS_IN_STEP, Vec::new());
        for (_, run) in &mut self.runs {
            let own = run.feeds(&mut allowance);
            row_counts.push(own.iter().map(|feed| feed.outputs).sum::<usize>());
            feeds.extend(own);
        }
        let Some(logits) = network.step(&mut feeds)? else { return Ok(()) };
        let logits = floats(&logits)?;
        let mut rows = logits.chunks(network.vocabulary());
        let rows: Vec<Vec<&[f32]>> = row_counts.iter().map(|&count| rows.by_ref().take(count).collect()).collect();
        let advance = |((_, run), rows): (&mut (T, Run), Vec<&[f32]>)| run.advance(&rows).transpose();
        let outcomes: Vec<_> = self.runs.par_iter_mut().zip(rows).map(advance).collect();
        for ((tag, run), outcome) in std::mem::take(&mut self.runs).into_iter().zip(outcomes) {
            match outcome {
                Some(outcome) => deliver(tag, outcome),
                None => self.runs.push((tag, run)),
            }
        }
        Ok(())
    }
}

fn beams(settings: &Settings) -> usize {
    if let Search::Beams { width, .. } = settings.search { width } else { 1 }
}
