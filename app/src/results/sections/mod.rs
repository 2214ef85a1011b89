//! What the report says, part by part.

mod benchmark;
mod metrics;
mod preferences;
mod prompts;
mod quality;
mod ranking;
mod stopping;
mod summary;

use blindpair_domain::Kind;
use blindpair_domain::results::{Estimate, Report};
use blindpair_domain::scoring::Metric;

use super::blocks::Block;
use super::chart::{Chart, Mark};
pub use summary::{caveats, finding, methods};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Preferences,
    Stopping,
    Ranking,
    Quality,
    Metrics,
    Benchmark,
    Methods,
}

impl Part {
    pub const ALL: [Self; 7] = [
        Self::Preferences,
        Self::Stopping,
        Self::Ranking,
        Self::Quality,
        Self::Metrics,
        Self::Benchmark,
        Self::Methods,
    ];

    pub(super) fn title(self) -> &'static str {
        ["Preferences", "Stopping", "Ranking", "Quality", "Metrics", "Benchmark", "Methods"][self as usize]
    }

    /// The last piece of its page's address.
    pub fn slug(self) -> String {
        self.title().to_lowercase()
    }

    pub(super) fn blocks(self, report: &Report) -> Vec<Block> {
        match self {
            Self::Preferences => preferences::blocks(report),
            Self::Stopping => report.stopping.as_ref().map(stopping::blocks).unwrap_or_default(),
            Self::Ranking => ranking::blocks(report),
            Self::Quality => quality::blocks(report),
            Self::Metrics => metrics::blocks(report),
            Self::Benchmark => benchmark::blocks(report),
            Self::Methods => vec![Block::Paragraph(methods(report))],
        }
    }
}

pub(super) fn opening(report: &Report) -> Vec<Block> {
    [Block::Lead(finding(report))].into_iter().chain(caveats(report).into_iter().map(Block::Caveat)).collect()
}

/// The parts that have something to say.
pub(super) fn document(report: &Report) -> impl Iterator<Item = (&'static str, Vec<Block>)> {
    Part::ALL.into_iter().map(|part| (part.title(), part.blocks(report))).filter(|(_, blocks)| !blocks.is_empty())
}

pub fn chart_named(report: &Report, name: &str) -> Option<Chart> {
    document(report).flat_map(|(_, blocks)| blocks).find_map(|block| match block {
        Block::Charts(charts) => charts.into_iter().find(|chart| chart.name == name),
        _ => None,
    })
}

/// NorSumm's two metrics or, in a study with neither, its first two.
fn headline_metrics(report: &Report) -> Vec<&str> {
    let all = report.metrics.iter().map(|result| result.metric.as_str());
    let usual = |metric: &&str| matches!(metric.parse(), Ok(Metric::RougeLsum | Metric::BertScore));
    if all.clone().any(|metric| usual(&metric)) { all.filter(usual).collect() } else { all.take(2).collect() }
}

fn mark_of(kind: Kind) -> Mark {
    if kind == Kind::Human { Mark::Ring } else { Mark::Dot }
}

fn in_per_cent(estimate: Estimate) -> [f64; 3] {
    [estimate.ci_low, estimate.rate, estimate.ci_high].map(|fraction| 100.0 * fraction)
}
