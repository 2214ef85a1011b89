//! The rows of the tables that users import and export.

use crate::Kind;

#[derive(Debug, Clone, PartialEq)]
pub struct SummaryRow {
    pub article_id: String,
    pub article: String,
    pub system: String,
    pub kind: Kind,
    pub summary: String,
    pub language: String,
    pub article_language: String,
    pub prompt: String,
    pub title: String,
}
