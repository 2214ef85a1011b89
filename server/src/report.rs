//! A report's formats, for the command and for downloads.

use anyhow::Result;
use blindpair_app::results::{caveats, finding, html, latex, methods, text};
use blindpair_domain::results::Report;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Sentences and tables for a terminal
    Text,
    /// Every figure, with rates and scores as fractions
    Json,
    /// One self-contained page, with charts
    Html,
    /// A document of booktabs tables, for pdfLaTeX
    Latex,
}

#[derive(Serialize)]
struct WithWords<'a> {
    finding: String,
    caveats: Vec<String>,
    #[serde(flatten)]
    report: &'a Report,
    methods: String,
}

impl Format {
    pub fn write(self, report: &Report) -> Result<String> {
        Ok(match self {
            Self::Text => text(report),
            Self::Html => html(report),
            Self::Latex => latex(report),
            Self::Json => {
                let (finding, caveats, methods) = (finding(report), caveats(report), methods(report));
                serde_json::to_string_pretty(&WithWords { finding, caveats, report, methods })? + "\n"
            }
        })
    }

    /// The file's ending and its media type.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("txt", "text/plain; charset=utf-8"),
            Self::Json => ("json", "application/json"),
            Self::Html => ("html", "text/html; charset=utf-8"),
            Self::Latex => ("tex", "application/x-tex"),
        }
    }
}
