//! The shapes that files come in, and the entries that a row of each gives.

mod best_worst;
mod harness;
mod label_studio;
pub(crate) mod lines;
mod norsumm;
mod scores;
mod summaries;
mod votes;

use blindpair_domain::tables::{Column, Entry, FileReport, Finding, Layout, Role, Syntax, Table};
use serde_json::Value;

use crate::records::{Container, Flow, Json, Stop};
use crate::roles;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::values::{excerpt, tidy};
pub(crate) use harness::name_models;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
/// In the order in which they are read, so that texts come before what refers to them.
pub(crate) enum Shape {
    NorSumm,
    XlSum,
    Summaries,
    NorSummPredictions,
    Lines,
    HarnessResults,
    HarnessSamples,
    BestWorst,
    LabelStudio,
    Votes,
    Scores,
}

/// A sheet, and how it is to be read.
pub(crate) struct Reading {
    pub sheet: Sheet,
    pub shape: Shape,
    pub roles: Vec<Role>,
    /// For rows that give none; may be empty.
    pub language: String,
    pub notes: Vec<String>,
}

impl Reading {
    pub(crate) fn new(sheet: Sheet, language: &str) -> Self {
        let (shape, roles) = recognise(&sheet);
        let mut reading = Self { sheet, shape, roles, language: language.into(), notes: Vec::new() };
        match shape {
            Shape::Summaries | Shape::XlSum => summaries::annotate(&mut reading),
            Shape::LabelStudio => label_studio::annotate(&mut reading),
            Shape::BestWorst => reading.notes.push(best_worst::NOTE.into()),
            Shape::Votes => votes::annotate(&mut reading),
            _ => {}
        }
        reading
    }

    pub(crate) fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|other| *other == role)
    }

    /// The position and name of each column with the role.
    pub(crate) fn columns(&self, role: Role) -> impl Iterator<Item = (usize, &str)> {
        let names = self.sheet.columns.iter().map(String::as_str).enumerate();
        names.filter(move |(column, _)| self.roles[*column] == role)
    }

    /// What keeps all of its rows from being read.
    pub(crate) fn problem(&self) -> Option<String> {
        let is_clash = |role: &&Role| !role.is_repeatable() && self.columns(**role).count() > 1;
        if let Some(role) = Role::ALL.iter().find(is_clash) {
            return Some(format!("more than one column holds the {role}; rename or remove the others"));
        }
        let missing = missing(self.shape, &self.roles).filter(|_| !self.roles.is_empty())?;
        let names: Vec<String> = self.sheet.columns.iter().take(30).map(|name| excerpt(name)).collect();
        Some(format!(
            "read as {}, it has no column for the {missing}. Its columns are {names:?}. Rename one, or give its role, \
             as in --column NAME={missing}",
            self.shape.description(),
        ))
    }

    pub(crate) fn read(&self, visit: &mut dyn FnMut(Finding) -> Flow) -> Flow {
        self.sheet.read(&mut |number, cells| match cells {
            Ok(cells) => self.visit_row(number, &cells, |row| self.shape.entries(row), visit),
            Err(cause) => visit(Finding { place: self.sheet.place(Some(number)), entry: Err(cause) }),
        })
    }

    fn visit_row(
        &self,
        number: u64,
        cells: &[Value],
        entries: impl FnOnce(&Row) -> Vec<Entry>,
        visit: &mut dyn FnMut(Finding) -> Flow,
    ) -> Result<(), Stop> {
        let row = Row { reading: self, cells, problems: Default::default() };
        let mut entries = entries(&row);
        let problems = row.problems.into_inner();
        // A faulty row's article still counts as given, or each row that refers to it would be blamed too.
        entries
            .retain(|entry| problems.is_empty() || matches!(entry, Entry::Article(article) if !article.id.is_empty()));
        let mut findings = problems.into_iter().map(Err).chain(entries.into_iter().map(Ok));
        findings.try_for_each(|entry| visit(Finding { place: self.sheet.place(Some(number)), entry }))
    }

    pub(crate) fn report(&self) -> FileReport {
        let example = |cell: &Value| cell.as_str().map_or_else(|| excerpt(&cell.to_string()), excerpt);
        let columns = (self.sheet.columns.iter().zip(&self.roles).zip(&self.sheet.samples))
            .filter(|((name, _), _)| !name.is_empty())
            .map(|((name, role), sample)| Column {
                name: name.clone(),
                role: *role,
                example: sample.first().map(example).unwrap_or_default(),
            });
        FileReport {
            name: self.sheet.input.name.clone(),
            shape: self.shape.description().into(),
            rows: self.sheet.rows,
            columns: columns.collect(),
            notes: self.notes.clone(),
            layout: self.layout(),
        }
    }

    fn layout(&self) -> Option<Layout> {
        let syntax = match self.sheet.container {
            Container::Delimited(dialect) => Syntax::Separated(dialect.separator),
            Container::Json(Json::Lines) => Syntax::JsonLines,
            Container::Json(_) => Syntax::JsonList,
            Container::Workbook => Syntax::Xlsx,
            Container::Lines => return None,
        };
        let column = |(name, role): (&String, &Role)| match self.shape {
            Shape::NorSumm => Some((name.clone(), norsumm::holds(name, *role))),
            Shape::XlSum | Shape::Summaries => Some((name.clone(), summaries::holds(self, name, *role))),
            _ => None,
        };
        let imported = self.sheet.columns.iter().zip(&self.roles).filter(|(_, role)| **role != Role::Ignore);
        Some(Layout { syntax, columns: imported.map(column).collect::<Option<_>>()? })
            .filter(|layout| !layout.columns.is_empty())
    }
}

fn recognise(sheet: &Sheet) -> (Shape, Vec<Role>) {
    if sheet.container == Container::Lines {
        return (Shape::Lines, corrected(sheet, vec![lines::role(&sheet.input)]));
    }
    let recognisers = [
        norsumm::recognise,
        harness::recognise,
        label_studio::recognise,
        best_worst::recognise,
        summaries::recognise_xl_sum,
    ];
    if let Some((shape, roles)) = recognisers.iter().find_map(|recognise| recognise(sheet)) {
        return (shape, corrected(sheet, roles));
    }
    let as_table = |table| corrected(sheet, roles::guess(sheet, table));
    let (summaries, votes, scores) = (as_table(Table::Summaries), as_table(Table::Votes), as_table(Table::Scores));
    let has_texts = summaries.iter().any(|role| summaries::TEXT_ROLES.contains(role) || *role == Role::Article);
    match sheet.input.table {
        Some(Table::Votes) => (Shape::Votes, votes),
        Some(Table::Scores) => (Shape::Scores, scores),
        None if votes.contains(&Role::SystemA) && (!has_texts || missing(Shape::Votes, &votes).is_none()) => {
            (Shape::Votes, votes)
        }
        None if scores.contains(&Role::Value)
            || (!has_texts && scores.contains(&Role::MetricValue) && scores.contains(&Role::System)) =>
        {
            (Shape::Scores, scores)
        }
        _ => (Shape::Summaries, summaries),
    }
}

/// Applies the owner's corrections, which take a role from the column that was guessed to have it.
fn corrected(sheet: &Sheet, mut roles: Vec<Role>) -> Vec<Role> {
    let correction =
        |column: &str| sheet.input.roles.iter().rfind(|(name, _)| tidy(name) == tidy(column)).map(|(_, role)| *role);
    let corrections: Vec<Option<Role>> = sheet.columns.iter().map(|column| correction(column)).collect();
    for (role, correction) in roles.iter_mut().zip(&corrections) {
        let is_taken = !role.is_repeatable() && corrections.contains(&Some(*role));
        *role = correction.unwrap_or(if is_taken { Role::Ignore } else { *role });
    }
    roles
}

/// A role that the shape needs and no column has.
fn missing(shape: Shape, roles: &[Role]) -> Option<Role> {
    use Role::*;
    let has = |role| roles.contains(&role);
    let needs: &[&[Role]] = match shape {
        Shape::Summaries if has(System) || has(Kind) => &[&[ArticleId, Article], summaries::TEXT_ROLES],
        Shape::Summaries => &[&[Article, ArticleId], &[Article, Summary, HumanSummary, ModelSummary, SystemSummary]],
        Shape::Votes => &[&[SystemA], &[SystemB], &[Choice, Winner]],
        Shape::LabelStudio => &[&[SystemA], &[SystemB]],
        Shape::Scores => &[&[ArticleId], &[System], &[Value, MetricValue]],
        _ => &[],
    };
    let unmet =
        needs.iter().find(|alternatives| !alternatives.iter().copied().any(has)).map(|alternatives| alternatives[0]);
    unmet.or((has(Value) && !has(Metric)).then_some(Metric))
}

impl Shape {
    fn entries(self, row: &Row) -> Vec<Entry> {
        match self {
            Self::NorSumm => norsumm::article(row),
            Self::NorSummPredictions => norsumm::prediction(row),
            Self::Summaries | Self::XlSum => summaries::entries(row),
            Self::HarnessSamples => harness::entries(row),
            Self::BestWorst => best_worst::entries(row),
            Self::LabelStudio => label_studio::entries(row),
            Self::Votes => votes::entries(row),
            Self::Scores => scores::entries(row),
            // These only have meaning beside other files.
            Self::Lines | Self::HarnessResults => Vec::new(),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::NorSumm => "NorSumm's articles and summaries",
            Self::NorSummPredictions => "NorSumm's model outputs",
            Self::XlSum => "XL-Sum's articles and summaries",
            Self::Summaries => "a table of summaries",
            Self::Lines => "one text to a line",
            Self::HarnessResults => "lm-evaluation-harness results",
            Self::HarnessSamples => "lm-evaluation-harness samples",
            Self::BestWorst => "best and worst choices",
            Self::LabelStudio => "Label Studio's pairwise export",
            Self::Votes => "a table of votes",
            Self::Scores => "a table of scores",
        }
    }
}

/// The roles of a shape whose columns have fixed names.
fn fixed_roles(sheet: &Sheet, named: &[(&str, Role)]) -> Vec<Role> {
    let role = |column: &String| named.iter().find(|(name, _)| name == column).map_or(Role::Ignore, |(_, role)| *role);
    sheet.columns.iter().map(role).collect()
}
