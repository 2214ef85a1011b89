//! What `score` is asked to compute.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::keyword::keyword_enum;

keyword_enum! {
    Metric {
        Rouge1 = "rouge1",
        Rouge2 = "rouge2",
        RougeL = "rougeL",
        RougeLsum = "rougeLsum",
        Bleu = "bleu",
        Chrf = "chrf",
        BertScore = "bertscore",
        SummacEmb = "summac-emb",
        SummacEnt = "summac-ent",
        Support = "support",
    }
}

impl Metric {
    pub const ROUGE: &[Self] = &[Self::Rouge1, Self::Rouge2, Self::RougeL, Self::RougeLsum];
    /// The metrics that compare a summary with its article and need no reference, the recommended one first.
    pub const CONSISTENCY: &[Self] = &[Self::Support, Self::SummacEnt, Self::SummacEmb];

    /// `None` for a metric that needs no model.
    pub fn default_model(self) -> Option<&'static str> {
        match self {
            Self::BertScore => Some("google-bert/bert-base-multilingual-cased"),
            Self::SummacEmb => Some("sentence-transformers/paraphrase-multilingual-mpnet-base-v2"),
            Self::SummacEnt => Some("joeddav/xlm-roberta-large-xnli"),
            Self::Support => Some("MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"),
            _ => None,
        }
    }
}

keyword_enum! {
    #[derive(Default)]
    Precision {
        #[default]
        F32 = "f32",
        Int8 = "int8",
    }
}

/// A metric with, where it needs one, a model other than its default.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MetricChoice {
    pub metric: Metric,
    pub model: Option<String>,
}

impl MetricChoice {
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref().or(self.metric.default_model())
    }
}

impl From<Metric> for MetricChoice {
    fn from(metric: Metric) -> Self {
        Self { metric, model: None }
    }
}

/// A list written `NAME[:MODEL],…`, where `rouge` means its four variants.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MetricList(pub Vec<MetricChoice>);

impl Default for MetricList {
    fn default() -> Self {
        Self(Metric::ROUGE.iter().chain(&[Metric::BertScore]).map(|&metric| metric.into()).collect())
    }
}

/// Keeps the first of equal choices.
impl FromIterator<MetricChoice> for MetricList {
    fn from_iter<I: IntoIterator<Item = MetricChoice>>(choices: I) -> Self {
        let mut distinct = Vec::new();
        for choice in choices {
            if !distinct.contains(&choice) {
                distinct.push(choice);
            }
        }
        Self(distinct)
    }
}

impl FromStr for MetricList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut choices = Vec::new();
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (name, model) = item.split_once(':').map_or((item, None), |(name, model)| (name, Some(model.trim())));
            for &metric in metrics_named(name.trim())? {
                if model.is_some() && metric.default_model().is_none() {
                    return Err(format!("{name} uses no model: write it without the colon"));
                }
                choices.push(MetricChoice { metric, model: model.filter(|name| !name.is_empty()).map(str::to_owned) });
            }
        }
        if choices.is_empty() {
            Err("name at least one metric, such as rouge".into())
        } else {
            Ok(Self::from_iter(choices))
        }
    }
}

fn metrics_named(name: &str) -> Result<&'static [Metric], String> {
    if name.eq_ignore_ascii_case("rouge") {
        return Ok(Metric::ROUGE);
    }
    let known = Metric::ALL.iter().find(|metric| metric.as_str().eq_ignore_ascii_case(name));
    known.map(std::slice::from_ref).ok_or_else(|| {
        let names: Vec<&str> = Metric::ALL.iter().map(|metric| metric.as_str()).collect();
        format!("the metric {name:?} is none of rouge, {}", names.join(", "))
    })
}

impl fmt::Display for MetricList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |choice: &MetricChoice| match &choice.model {
            Some(model) => format!("{}:{model}", choice.metric),
            None => choice.metric.to_string(),
        };
        f.write_str(&self.0.iter().map(name).collect::<Vec<_>>().join(", "))
    }
}

/// The default is ROUGE and BERTScore.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScoreRequest {
    pub metrics: MetricList,
    /// Follows the noreval harness, faults included, to reproduce published figures.
    pub noreval: bool,
    pub precision: Precision,
    /// Whether ROUGE compares word stems.
    pub stem: bool,
    pub bertscore: BertScoreOptions,
    /// Runs the discrimination test of each metric instead, on at most so many articles.
    pub discriminate: Option<u32>,
    /// Whether a model may be a folder on this machine. Never set for a request from a browser.
    pub allow_folders: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BertScoreOptions {
    /// The block whose output is compared; by default the one that bert-score uses for the model.
    pub layer: Option<usize>,
    /// Weighs each token by how rare it is among the study's references.
    pub idf: bool,
    /// Stretches the scores so that unrelated texts get 0.
    pub rescale: bool,
    /// The precision, recall and F1 of unrelated texts; by default those between references of different articles.
    pub baseline: Option<[f64; 3]>,
}
