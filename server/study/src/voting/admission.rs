//! How someone becomes an evaluator, and is known again. No address, name or e-mail is stored.

use blindpair_domain::settings::Settings;
use blindpair_domain::{EvaluatorId, StudyId, StudyState};
use sqlx::{AnyConnection, Row};

use super::participant::Role;
use crate::db::now;
use crate::{Db, Error, Result, Study, design, random};

const MAX_PARTICIPANT_ID: usize = 100;
/// A shorter participant id could be guessed, so it does not sign anyone in a second time.
const UNGUESSABLE_ID: usize = 12;
const MAX_INVITATIONS: u32 = 10_000;
const PREVIEW_LIFE_MS: i64 = 24 * 60 * 60 * 1000;

/// A study as the holder of its link may know it.
#[derive(Debug, Clone)]
pub struct Booth {
    pub study: StudyId,
    pub state: StudyState,
    pub settings: Settings,
    /// The visitor, if their token is known here.
    pub evaluator: Option<Evaluator>,
}

/// Only a token makes one.
#[derive(Debug, Clone, Copy)]
pub struct Evaluator {
    pub(super) id: EvaluatorId,
    pub(super) study: StudyId,
    pub has_started: bool,
    pub is_preview: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Admission {
    /// With a new token, unless the visitor had one.
    Admitted(Option<String>),
    Closed,
    InvitationNeeded,
    ParticipantIdTaken,
}

#[derive(Debug, Clone)]
pub struct Invitation {
    /// What the exports call this evaluator.
    pub name: String,
    /// The personal link, without the site's address.
    pub path: String,
}

impl Booth {
    pub async fn find(db: &Db, link: &str, token: Option<&str>) -> Result<Option<Self>> {
        let row = sqlx::query(
            "SELECT s.*, p.evaluator_id, p.role, p.languages FROM studies s
             LEFT JOIN evaluator_tokens t ON t.hash = $2
             LEFT JOIN participants p ON p.evaluator_id = t.evaluator_id AND p.study_id = s.id
             WHERE s.link = $1",
        )
        .bind(link)
        .bind(token.map(random::hash).unwrap_or_default())
        .fetch_optional(db.read())
        .await?;
        let Some(row) = row else { return Ok(None) };
        let Study { id: study, state, settings, .. } = Study::from_row(&row)?;
        let has_started = row.try_get::<Option<String>, _>("languages")?.is_some();
        let is_preview = row.try_get::<Option<String>, _>("role")?.as_deref() == Some(Role::Preview.as_str());
        let id: Option<i64> = row.try_get("evaluator_id")?;
        let evaluator = id.map(|id| Evaluator { id: id.into(), study, has_started, is_preview });
        Ok(Some(Self { study, state, settings, evaluator }))
    }

    pub fn is_open(&self) -> bool {
        self.state == StudyState::Open || self.evaluator.is_some_and(|evaluator| evaluator.is_preview)
    }

    /// Lets the visitor past the welcome. With no language that the study offers, they get all that it does.
    pub async fn start(&self, db: &Db, languages: &[String], participant_id: Option<&str>) -> Result<Admission> {
        if !self.is_open() {
            return Ok(Admission::Closed);
        }
        if self.evaluator.is_none() && self.settings.invitation_only {
            return Ok(Admission::InvitationNeeded);
        }
        participant_id.map(check_participant_id).transpose()?;
        let offer = design::offer(db, self.study).await?;
        let (mut chosen, others): (Vec<_>, _) = offer.languages().into_iter().partition(|tag| languages.contains(tag));
        let reads_all = chosen.is_empty() || others.is_empty();
        if reads_all {
            chosen.extend(others);
        }

        let (mut tx, _) = Study::lock(db, self.study).await?;
        let (id, token) = match self.evaluator {
            Some(evaluator) => (evaluator.id, None),
            None => match admit_stranger(&mut tx, self.study, participant_id).await? {
                Some(id) => (id, Some(add_token(&mut tx, id).await?)),
                None => return Ok(Admission::ParticipantIdTaken),
            },
        };
        let languages = if reads_all { String::new() } else { chosen.join(" ") };
        sqlx::query(
            "UPDATE participants SET languages = $2, articles = $3 WHERE evaluator_id = $1 AND languages IS NULL",
        )
        .bind(id.0)
        .bind(languages)
        .bind(i64::from(offer.articles_in(&chosen)))
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Admission::Admitted(token))
    }
}

/// Makes personal links. Only their hashes are stored, so they cannot be shown again.
pub async fn invite(db: &Db, study: &Study, count: u32) -> Result<Vec<Invitation>> {
    if !(1..=MAX_INVITATIONS).contains(&count) {
        return Err(Error::Invalid(format!("make between 1 and {MAX_INVITATIONS} invitations at a time")));
    }
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let mut invitations = Vec::new();
    for _ in 0..count {
        let (id, name) = add_nameless(&mut tx, study.id, "invited", Role::Volunteer).await?;
        invitations.push(Invitation { name, path: personal_path(study, &add_token(&mut tx, id).await?) });
    }
    tx.commit().await?;
    Ok(invitations)
}

/// The path of a link that shows the study as evaluators see it, open or not, and counts no vote.
pub async fn preview(db: &Db, study: &Study) -> Result<String> {
    design::prepare_pairs(db, study.id).await?;
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(
        "DELETE FROM evaluators WHERE study_id = $1 AND created_at < $2
         AND id IN (SELECT evaluator_id FROM participants WHERE study_id = $1 AND role = 'preview')",
    )
    .bind(study.id.0)
    .bind(now() - PREVIEW_LIFE_MS)
    .execute(&mut *tx)
    .await?;
    let (id, _) = add_nameless(&mut tx, study.id, "preview", Role::Preview).await?;
    let token = add_token(&mut tx, id).await?;
    tx.commit().await?;
    Ok(personal_path(study, &token))
}

/// Ends an evaluator's cookies and personal links. Their votes stay.
pub async fn revoke(db: &Db, study: &Study, evaluator: &str) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let revoked = sqlx::query(
        "DELETE FROM evaluator_tokens WHERE evaluator_id = (SELECT id FROM evaluators WHERE study_id = $1 AND name = $2)",
    )
    .bind(study.id.0)
    .bind(evaluator)
    .execute(&mut *tx)
    .await?;
    if revoked.rows_affected() == 0 {
        return Err(Error::NotFound(format!("{} has no evaluator {evaluator:?} with a link to revoke", study.name)));
    }
    Ok(tx.commit().await?)
}

fn personal_path(study: &Study, token: &str) -> String {
    format!("{}/as/{token}", study.voting_path())
}

fn check_participant_id(id: &str) -> Result<()> {
    if (1..=MAX_PARTICIPANT_ID).contains(&id.len())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "The participant id in this link must be up to {MAX_PARTICIPANT_ID} letters and digits."
    )))
}

async fn admit_stranger(tx: &mut AnyConnection, study: StudyId, id: Option<&str>) -> Result<Option<EvaluatorId>> {
    let Some(id) = id else {
        return Ok(Some(add_nameless(tx, study, "volunteer", Role::Volunteer).await?.0));
    };
    // The prefix keeps a participant id from naming any other kind of evaluator.
    let name = format!("participant-{id}");
    if let Some(new) = add_participant(tx, study, &name, Role::Volunteer).await? {
        return Ok(Some(new));
    }
    let known: Option<i64> = sqlx::query_scalar(
        "SELECT id FROM evaluators e WHERE study_id = $1 AND name = $2
         AND EXISTS (SELECT 1 FROM evaluator_tokens t WHERE t.evaluator_id = e.id)",
    )
    .bind(study.0)
    .bind(name)
    .fetch_optional(tx)
    .await?;
    Ok(known.filter(|_| id.len() >= UNGUESSABLE_ID).map(EvaluatorId))
}

pub(super) async fn add_nameless(
    tx: &mut AnyConnection,
    study: StudyId,
    prefix: &str,
    role: Role,
) -> Result<(EvaluatorId, String)> {
    loop {
        let name = format!("{prefix}-{:08x}", rand::random::<u32>());
        if let Some(id) = add_participant(tx, study, &name, role).await? {
            return Ok((id, name));
        }
    }
}

/// Adds nobody if the name is taken.
async fn add_participant(
    tx: &mut AnyConnection,
    study: StudyId,
    name: &str,
    role: Role,
) -> Result<Option<EvaluatorId>> {
    let id = random::id();
    let added = sqlx::query(
        "INSERT INTO evaluators (id, study_id, name, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    )
    .bind(id)
    .bind(study.0)
    .bind(name)
    .bind(now())
    .execute(&mut *tx)
    .await?;
    if added.rows_affected() == 0 {
        return Ok(None);
    }
    sqlx::query("INSERT INTO participants (evaluator_id, study_id, role) VALUES ($1, $2, $3)")
        .bind(id)
        .bind(study.0)
        .bind(role.as_str())
        .execute(tx)
        .await?;
    Ok(Some(EvaluatorId(id)))
}

async fn add_token(tx: &mut AnyConnection, evaluator: EvaluatorId) -> Result<String> {
    let token = random::token();
    sqlx::query("INSERT INTO evaluator_tokens (hash, evaluator_id) VALUES ($1, $2)")
        .bind(random::hash(&token))
        .bind(evaluator.0)
        .execute(tx)
        .await?;
    Ok(token)
}
