//! What a column holds, going by its name.

use blindpair_domain::tables::{Role, Table};
use serde_json::Value;

use crate::records::unnested;
use crate::sheet::Sheet;
use crate::values::{is_missing, keyword, number};

/// For each role its usual names, the likeliest first. They are compared in small letters, without `_` or spaces.
type Names = &'static [(Role, &'static str)];

const ARTICLE_IDS: &str = "articleid docid documentid sourceid textid itemid exampleid questionid";
const SYSTEMS: &str = "system systemname systemid model modelname modelid summarizer summariser writer";
const LANGUAGES: &str = "language lang summarylanguage";

const SUMMARIES: Names = &[
    (Role::ArticleId, ARTICLE_IDS),
    (Role::ArticleId, "id"),
    (Role::Article, "article articletext text document sourcetext source doc input body content src"),
    (Role::Title, "title headline"),
    (Role::Url, "url link"),
    (Role::ArticleLanguage, "articlelanguage articlelang sourcelanguage"),
    (Role::System, SYSTEMS),
    (Role::Kind, "kind systemkind"),
    (Role::Language, LANGUAGES),
    (Role::Prompt, "prompt"),
    (Role::Withheld, "withheld"),
    (Role::Generation, "generation"),
];

const VOTES: Names = &[
    (Role::ArticleId, ARTICLE_IDS),
    (Role::ArticleId, "promptid taskid"),
    (Role::Article, "article prompt question task item text document source"),
    (
        Role::Evaluator,
        "evaluator evaluatorid worker workerid judge annotator annotatorid rater raterid participant user userid",
    ),
    (Role::SystemA, "systema modela left system1 model1 systemx modelx"),
    (Role::SystemB, "systemb modelb right system2 model2 systemy modely"),
    (Role::KindA, "kinda"),
    (Role::KindB, "kindb"),
    (Role::Choice, "choice"),
    (Role::Winner, "winner preference preferred vote"),
    (Role::Criterion, "criterion"),
    (Role::PromptA, "prompta"),
    (Role::PromptB, "promptb"),
    (Role::Language, LANGUAGES),
    (Role::Seconds, "seconds duration leadtime"),
    (Role::VotedAt, "votedat timestamp tstamp createdat"),
    (Role::FaultsA, "faultsa"),
    (Role::FaultsB, "faultsb"),
    (Role::Comment, "comment comments"),
    (Role::Check, "check"),
    (Role::Excluded, "excluded"),
    (Role::Simulated, "simulated"),
];

const SCORES: Names = &[
    (Role::ArticleId, ARTICLE_IDS),
    (Role::ArticleId, "id article"),
    (Role::System, SYSTEMS),
    (Role::Metric, "metric metricname"),
    (Role::Prompt, "prompt"),
    (Role::Language, LANGUAGES),
    (Role::Signature, "signature"),
    (Role::Reference, "reference"),
];

/// These name their writer's kind, also with a number after them. `summary` does not, so its kind is asked for.
const BY_PEOPLE: &str =
    "reference references ref referencesummary highlights target targets tgt gold goldsummary human humansummary";
const BY_MODELS: &str = "prediction predictions pred output outputs modeloutput modelsummary generated generation generatedsummary hypothesis candidate";
const BY_ANYONE: &str = "summary summarytext summaries";
/// Texts that often stand beside summaries without being any.
const METADATA: &str = "date published publishedat author authors byline category section topic tags keywords \
                        note notes comment comments publisher newspaper outlet domain split description instruction name";

fn plain(name: &str) -> String {
    keyword(unnested(name)).replace('_', "")
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// How many of a row's cells are usual column names.
pub(crate) fn known_names<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    let lists = || [SUMMARIES, VOTES, SCORES].into_iter().flatten().map(|(_, names)| *names);
    let is_known = |name: &String| lists().chain([BY_PEOPLE, BY_MODELS, BY_ANYONE]).any(|names| is_among(names, name));
    cells.filter(|cell| cell.len() < 40).map(plain).filter(is_known).count()
}

/// The role of each column, were the sheet this table.
pub(crate) fn guess(sheet: &Sheet, table: Table) -> Vec<Role> {
    let names: Vec<String> = sheet.columns.iter().map(|name| plain(name)).collect();
    let mut roles = vec![Role::Ignore; names.len()];
    let known = match table {
        Table::Summaries => SUMMARIES,
        Table::Votes => VOTES,
        Table::Scores | Table::Tallies => SCORES,
    };
    for (role, usual) in known {
        assign(&mut roles, &names, *role, usual);
    }
    match table {
        Table::Summaries => guess_summaries(sheet, &names, &mut roles),
        Table::Votes => guess_votes(sheet, &names, &mut roles),
        Table::Scores | Table::Tallies => guess_scores(sheet, &names, &mut roles),
    }
    roles
}

/// Two columns of one name both get the role, and the clash is reported.
fn assign(roles: &mut [Role], names: &[String], role: Role, usual: &str) {
    let is_free = |usual: &&str| names.iter().zip(&*roles).any(|(name, role)| name == usual && *role == Role::Ignore);
    if let Some(chosen) = usual.split(' ').find(is_free).filter(|_| !roles.contains(&role)) {
        roles.iter_mut().zip(names).filter(|(_, name)| *name == chosen).for_each(|(slot, _)| *slot = role);
    }
}

fn guess_summaries(sheet: &Sheet, names: &[String], roles: &mut [Role]) {
    // Elsewhere `generation` is what a model wrote, and here it is how.
    if !roles.contains(&Role::Kind) {
        roles.iter_mut().filter(|role| **role == Role::Generation).for_each(|role| *role = Role::Ignore);
    }
    if roles.contains(&Role::System) {
        for usual in [BY_ANYONE, BY_MODELS, "text response completion"] {
            assign(roles, names, Role::Summary, usual);
        }
    }
    let is_long = roles.contains(&Role::Summary);
    for ((role, name), sample) in roles.iter_mut().zip(names).zip(&sheet.samples) {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_other_role = is_among(METADATA, name) || SUMMARIES.iter().any(|(_, usual)| is_among(usual, name));
        *role = match *role {
            // Beside columns of summaries, `model` and `writer` are two more of them.
            Role::System if !is_long && holds_prose(sample) => Role::SystemSummary,
            Role::Ignore if is_among(BY_PEOPLE, stem) => Role::HumanSummary,
            Role::Ignore if is_long || name.is_empty() => Role::Ignore,
            Role::Ignore if is_among(BY_MODELS, stem) => Role::ModelSummary,
            Role::Ignore if is_among(BY_ANYONE, stem) || (!is_other_role && holds_prose(sample)) => Role::SystemSummary,
            role => role,
        };
    }
}

/// An `article` or `prompt` column may hold the articles or only their ids.
fn guess_votes(sheet: &Sheet, names: &[String], roles: &mut [Role]) {
    match roles.iter().position(|role| *role == Role::Article) {
        Some(column) if holds_prose(&sheet.samples[column]) => {}
        Some(column) => roles[column] = if roles.contains(&Role::ArticleId) { Role::Ignore } else { Role::ArticleId },
        None => assign(roles, names, Role::ArticleId, "id"),
    }
}

fn guess_scores(sheet: &Sheet, names: &[String], roles: &mut [Role]) {
    if roles.contains(&Role::Metric) {
        return assign(roles, names, Role::Value, "value score");
    }
    let is_score =
        |cell: &Value| cell.is_number() || cell.as_str().is_some_and(|text| number(text.trim(), true).is_ok());
    let is_gap = |cell: &Value| cell.as_str().is_some_and(|text| is_missing(text.trim()));
    for ((role, name), sample) in roles.iter_mut().zip(names).zip(&sheet.samples) {
        let is_index = name.is_empty() || name.starts_with("unnamed") || is_among("id index row", name);
        let scores = sample.iter().filter(|cell| is_score(cell)).count();
        if *role == Role::Ignore && !is_index && scores * 2 > sample.iter().filter(|cell| !is_gap(cell)).count() {
            *role = Role::MetricValue;
        }
    }
}

/// Whether a column has sentences, as opposed to ids, dates and labels.
pub(crate) fn holds_prose(sample: &[Value]) -> bool {
    sample.iter().any(|cell| match cell {
        Value::String(text) => {
            let words = text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).take(4).count();
            let is_unspaced_script = text.chars().filter(|c| *c >= '\u{e00}' && c.is_alphabetic()).nth(7).is_some();
            words == 4 || (words > 1 && text.trim_end().ends_with(['.', '!', '?'])) || is_unspaced_script
        }
        Value::Array(items) => items.iter().all(Value::is_string) && holds_prose(items),
        Value::Object(object) => object.get("text").is_some_and(|text| holds_prose(std::slice::from_ref(text))),
        _ => false,
    })
}
