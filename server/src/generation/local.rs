//! Summaries from a model on this machine.

use anyhow::Result;
use blindpair_domain::generation::{Decoding, GenerateRequest, Model, Prompt, Stop};
use blindpair_inference::generation::{Completion, Ending, Generator, Search, Settings};
use tokio::sync::mpsc::Receiver;

use super::{Answers, Task, Written};
use crate::jobs::{Progress, compute};

pub struct Writer {
    generator: Generator,
    settings: Settings,
    prompts: Vec<Prompt>,
}

impl Writer {
    pub async fn load(request: &GenerateRequest, model: &Model, progress: &Progress) -> Result<Self> {
        let (source, notify) = (model.source.clone(), progress.notify());
        let generator = compute(move || Generator::open(&source, notify)).await?;
        Ok(Self { generator, settings: settings(&request.decoding), prompts: request.prompts.clone() })
    }

    pub fn revision(&self) -> String {
        self.generator.revision().to_owned()
    }

    pub(super) async fn write(self, mut tasks: Receiver<Task>, answers: Answers, progress: Progress) -> Result<()> {
        let Self { generator, settings, prompts } = self;
        generator.room(&settings)?;
        let work = move || {
            let tokenised = std::iter::from_fn(|| tasks.blocking_recv()).filter_map(|Task { gap, article }| {
                match generator.prompt(|article| prompts[gap.prompt].fill(article), &article, &settings) {
                    Ok(prompt) => Some(((gap, prompt.shortened, prompt.tokens.len()), prompt.tokens)),
                    Err(error) => {
                        _ = answers.send((gap, Err(error.into())));
                        None
                    }
                }
            });
            let deliver = |(gap, shortened, prompt_tokens), completion: Result<Completion, _>| {
                let answer = completion.map(|completion| written(completion, shortened, prompt_tokens));
                _ = answers.send((gap, answer.map_err(anyhow::Error::from)));
            };
            generator.generate(&settings, tokenised, deliver, || progress.stopping() || answers.is_closed())
        };
        Ok(compute(work).await?)
    }
}

fn settings(decoding: &Decoding) -> Settings {
    let Decoding { temperature, top_p, seed, beams, length_penalty, .. } = *decoding;
    let search = if beams > 1 {
        Search::Beams { width: beams as usize, length_penalty: length_penalty as f32 }
    } else if temperature > 0.0 {
        Search::Sample { temperature: temperature as f32, top_p: top_p as f32, seed }
    } else {
        Search::Greedy
    };
    Settings {
        max_tokens: decoding.max_tokens as usize,
        min_tokens: decoding.min_tokens as usize,
        context: decoding.context.map(|tokens| tokens as usize),
        search,
        no_repeat_ngram: decoding.no_repeat_ngram as usize,
        chat: decoding.uses_chat(),
        stop_at_line_break: decoding.noreval,
        cut_from_left: decoding.noreval,
    }
}

fn written(completion: Completion, shortened: bool, prompt_tokens: usize) -> Written {
    let stop = match completion.ending {
        Ending::EndToken => Stop::End,
        Ending::TokenLimit => Stop::TokenLimit,
        Ending::LineBreak => Stop::LineBreak,
    };
    let (prompt_tokens, tokens) = (Some(prompt_tokens as u64), Some(completion.tokens.len() as u64));
    Written { text: completion.text, stop, shortened, prompt_tokens, tokens, served_by: None }
}
