//! The metrics that count shared words or characters.

use blindpair_domain::scoring::{Metric, ScoreRequest};
use blindpair_metrics::rouge::{Options, Prepared, Rouge, Scores};
use blindpair_metrics::{bleu, chrf};
use blindpair_study::scoring::{Score, Signature};
use rayon::prelude::*;

use super::pass::{Pass, Task, scored_text, yes_or_no};

pub fn rouge(request: &ScoreRequest, variants: Vec<Metric>) -> Pass {
    let options = Options { noreval: request.noreval, stem: request.stem };
    let units = if options.noreval { "words:ascii|units:lines" } else { "words:unicode|units:sentences" };
    let text = format!("{units}|stem:{}|version:1", yes_or_no(options.stem));
    let signature = Signature { metrics: variants.iter().map(|variant| variant.as_str()).collect(), text };
    by_article(variants[0], signature, move |tasks| rouge_of_article(tasks, options, &variants))
}

fn rouge_of_article(tasks: &[Task], options: Options, variants: &[Metric]) -> Vec<Score> {
    let summaries = &tasks[0].article.summaries;
    let mut rouge = Rouge::new(options);
    let mut prepared: Vec<Option<Prepared>> = summaries.iter().map(|_| None).collect();
    let mut scores = Vec::new();
    for task in tasks {
        for &reference in &task.references {
            let pair = [task.summary, reference];
            for (index, summary) in pair.map(|index| (index, &summaries[index])) {
                prepared[index].get_or_insert_with(|| rouge.prepare(&summary.body, &summary.language));
            }
            let [candidate, other] = pair.map(|index| prepared[index].as_ref().expect("both were just prepared"));
            let Scores { rouge1, rouge2, rouge_l, rouge_lsum } = rouge.score(candidate, other);
            let value = |variant: &Metric| match variant {
                Metric::Rouge1 => rouge1,
                Metric::Rouge2 => rouge2,
                Metric::RougeL => rouge_l,
                _ => rouge_lsum,
            };
            scores.push(task.score(Some(reference), variants.iter().map(value).collect()));
        }
    }
    scores
}

/// BLEU or chrF.
pub fn sacrebleu(request: &ScoreRequest, metric: Metric) -> Pass {
    let noreval = request.noreval;
    let text = match metric {
        Metric::Bleu => format!("case:mixed|eff:{}|tok:intl|smooth:exp|version:1", yes_or_no(!noreval)),
        _ => format!("case:mixed|nc:6|nw:0|space:no|wordless:{}|version:1", if noreval { "scored" } else { "0" }),
    };
    let of_pair = move |task: &Task, reference: usize| {
        let (candidate, other) = (scored_text(task.summary(), noreval), &task.article.summaries[reference].body);
        let value = if metric == Metric::Bleu { bleu(candidate, other, !noreval) } else { chrf(candidate, other) };
        task.score(Some(reference), vec![value])
    };
    by_article(metric, Signature { metrics: vec![metric.as_str()], text }, move |tasks| {
        tasks.iter().flat_map(|task| task.references.iter().map(|&reference| of_pair(task, reference))).collect()
    })
}

fn by_article(
    metric: Metric,
    signature: Signature,
    score: impl Fn(&[Task]) -> Vec<Score> + Send + Sync + 'static,
) -> Pass {
    let scorer = move |tasks: &[Task]| {
        Ok(tasks.par_chunk_by(|a, b| a.article.id == b.article.id).flat_map_iter(&score).collect())
    };
    Pass { metric, signature, load: Box::new(|| Ok(Box::new(scorer))) }
}
