//! A row for each vote.

use blindpair_domain::tables::{Entry, Role, UNNAMED, VoteRow};
use blindpair_domain::{Choice, Fault};

use super::Reading;
use crate::row::Row;
use crate::values::{is_missing, keyword, quoted};

pub(super) fn annotate(reading: &mut Reading) {
    if !has_articles(reading) {
        reading.notes.push("no column gives the article, so all its votes count as being on one".into());
    }
    if reading.column(Role::Evaluator).is_none() {
        reading.notes.push("no column gives the evaluator, so all its votes count as one person's".into());
    }
}

fn has_articles(reading: &Reading) -> bool {
    reading.column(Role::ArticleId).or(reading.column(Role::Article)).is_some()
}

pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let article = has_articles(row.reading).then(|| row.article());
    let systems = [Role::SystemA, Role::SystemB].map(|role| row.name(role));
    let vote = VoteRow {
        article_id: article.as_ref().map_or(UNNAMED.into(), |article| article.id.clone()),
        evaluator: row.reading.column(Role::Evaluator).map_or(UNNAMED.into(), |_| row.id(Role::Evaluator)),
        choice: choice(row, &systems).map_err(|problem| row.complain(problem)).unwrap_or(Choice::Tie),
        systems,
        criterion: row.keyword(Role::Criterion),
        prompts: [Role::PromptA, Role::PromptB].map(|role| row.prompt(role)),
        language: row.language(Role::Language),
        seconds: row.number(row.cell(Role::Seconds), "seconds"),
        voted_at: row.time(row.cell(Role::VotedAt)),
        faults: [Role::FaultsA, Role::FaultsB].map(|role| faults(row, role)),
        comment: row.optional(Role::Comment),
        check: row.keyword(Role::Check),
        excluded: row.flag(Role::Excluded),
        simulated: row.flag(Role::Simulated),
    };
    let article = article.filter(|article| !article.text.is_empty()).map(Entry::Article);
    let stated = |(system, role): (&String, Role)| Some(Entry::System(system.clone(), row.kind(role)?));
    let kinds: Vec<Entry> = vote.systems.iter().zip([Role::KindA, Role::KindB]).filter_map(stated).collect();
    article.into_iter().chain(kinds).chain([Entry::Vote(vote)]).collect()
}

fn choice(row: &Row, systems: &[String; 2]) -> Result<Choice, String> {
    let (choice, winner) = (row.text(Role::Choice), row.text(Role::Winner));
    let by_name = |name: &str| match systems.each_ref().map(|system| system == name) {
        [true, false] => Some(Choice::A),
        [false, true] => Some(Choice::B),
        _ => None,
    };
    let unreadable = |role: Role, text: &str| {
        format!("the {role} {} is none of a, b, tie, both_bad or the row's systems", quoted(text))
    };
    let won = by_name(&winner).or_else(|| side(&winner));
    if choice.is_empty() {
        return won.ok_or_else(|| {
            if winner.is_empty() { "the choice is missing".into() } else { unreadable(Role::Winner, &winner) }
        });
    }
    let chosen = side(&choice).or_else(|| by_name(&choice)).ok_or_else(|| unreadable(Role::Choice, &choice))?;
    let names_chosen = chosen.winner().is_some_and(|side| systems[side] == winner);
    if is_missing(&winner) || names_chosen || won.is_some_and(|won| won.winner() == chosen.winner()) {
        return Ok(chosen);
    }
    Err(format!("the choice {} and the winner {} disagree", quoted(&choice), quoted(&winner)))
}

fn side(text: &str) -> Option<Choice> {
    text.parse().ok().or_else(|| match keyword(text).as_str() {
        "a" | "left" | "model_a" | "system_a" | "first" | "x" => Some(Choice::A),
        "b" | "right" | "model_b" | "system_b" | "second" | "y" => Some(Choice::B),
        "tie" | "draw" | "equal" | "both_good" => Some(Choice::Tie),
        "both_bad" | "bothbad" | "tie_bothbad" | "tie_both_bad" => Some(Choice::BothBad),
        _ => None,
    })
}

fn faults(row: &Row, role: Role) -> Vec<Fault> {
    let tags = row.optional(role).to_lowercase().replace([',', ';'], " ");
    Fault::split(&tags).map_err(|error| row.complain(format!("in {role}, {error}"))).unwrap_or_default()
}
