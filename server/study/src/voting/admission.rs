//! How someone becomes an evaluator, and is known again. No address, name or e-mail is stored.

use std::sync::Arc;

use blindpair_domain::ballot::ParticipantId;
use blindpair_domain::settings::Settings;
use blindpair_domain::{EvaluatorId, StudyId, StudyState};
use sqlx::{AnyConnection, Row};

use super::enrolment::{add_nameless, add_participant, add_token};
use super::participant::Role;
use crate::{Db, Result, Study, design, random};

/// A shorter participant id could be guessed, so it does not sign anyone in a second time.
const UNGUESSABLE_ID: usize = 12;

/// A study as the holder of its link may know it.
#[derive(Debug, Clone)]
pub struct Booth {
    pub study: StudyId,
    pub state: StudyState,
    pub settings: Arc<Settings>,
    /// The visitor, if their token is known here.
    pub evaluator: Option<Evaluator>,
    evaluator_name: Option<String>,
}

/// Only a token makes one.
#[derive(Debug, Clone, Copy)]
pub struct Evaluator {
    pub(super) id: EvaluatorId,
    pub(super) study: StudyId,
    pub has_started: bool,
    pub is_preview: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Closed,
    InvitationNeeded,
    ParticipantIdTaken,
}

impl Booth {
    pub async fn find(db: &Db, link: &str, token: Option<&str>) -> Result<Option<Self>> {
        let row = sqlx::query(
            "SELECT s.*, p.evaluator_id, p.role, p.languages, e.name AS evaluator_name FROM studies s
             LEFT JOIN evaluator_tokens t ON t.hash = $2
             LEFT JOIN participants p ON p.evaluator_id = t.evaluator_id AND p.study_id = s.id
             LEFT JOIN evaluators e ON e.id = p.evaluator_id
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
        Ok(Some(Self {
            study,
            state,
            settings: settings.into(),
            evaluator,
            evaluator_name: row.try_get("evaluator_name")?,
        }))
    }

    pub fn is_open(&self) -> bool {
        self.state == StudyState::Open || self.evaluator.is_some_and(|evaluator| evaluator.is_preview)
    }

    /// The visitor, unless their link names another participant than their cookie does, as on a shared computer.
    pub fn visitor_as(&self, participant: Option<&ParticipantId>) -> Option<Evaluator> {
        self.evaluator.filter(|_| participant.is_none_or(|id| self.evaluator_name == Some(participant_name(id))))
    }

    /// Why the visitor cannot start, as far as that is known beforehand.
    pub fn refusal(&self, participant: Option<&ParticipantId>) -> Option<Refusal> {
        let known = self.visitor_as(participant);
        if self.state != StudyState::Open && !known.is_some_and(|evaluator| evaluator.is_preview) {
            return Some(Refusal::Closed);
        }
        (known.is_none() && self.settings.invitation_only).then_some(Refusal::InvitationNeeded)
    }

    /// Lets the visitor past the welcome, and gives them a token unless they have one.
    /// Having chosen no language that the study offers, they get all that it does.
    pub async fn start(
        &self,
        db: &Db,
        languages: &[String],
        participant: Option<&ParticipantId>,
    ) -> Result<Result<Option<String>, Refusal>> {
        if let Some(refusal) = self.refusal(participant) {
            return Ok(Err(refusal));
        }
        let offer = design::offer(db, self.study).await?;
        let (chosen, others): (Vec<_>, _) = offer.languages().into_iter().partition(|tag| languages.contains(tag));
        let (languages, articles) = match chosen.is_empty() || others.is_empty() {
            true => (String::new(), offer.articles_in(&offer.languages())),
            false => (chosen.join(" "), offer.articles_in(&chosen)),
        };

        let (mut tx, _) = Study::lock(db, self.study).await?;
        let (id, token) = match self.visitor_as(participant) {
            Some(evaluator) => (evaluator.id, None),
            None => match admit_stranger(&mut tx, self.study, participant).await? {
                Some(id) => (id, Some(add_token(&mut tx, id).await?)),
                None => return Ok(Err(Refusal::ParticipantIdTaken)),
            },
        };
        sqlx::query(
            "UPDATE participants SET languages = $2, articles = $3 WHERE evaluator_id = $1 AND languages IS NULL",
        )
        .bind(id.0)
        .bind(languages)
        .bind(i64::from(articles))
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Ok(token))
    }
}

/// The prefix keeps a participant id from naming any other kind of evaluator.
fn participant_name(id: &ParticipantId) -> String {
    format!("participant-{}", id.as_str())
}

async fn admit_stranger(
    tx: &mut AnyConnection,
    study: StudyId,
    id: Option<&ParticipantId>,
) -> Result<Option<EvaluatorId>> {
    let Some(id) = id else {
        return Ok(Some(add_nameless(tx, study, "volunteer", Role::Volunteer).await?.0));
    };
    let name = participant_name(id);
    if let Some(new) = add_participant(tx, study, &name, Role::Volunteer).await? {
        return Ok(Some(new));
    }
    let known: Option<(i64, i64)> = sqlx::query_as(
        "SELECT id, dealt FROM evaluators e JOIN participants p ON p.evaluator_id = e.id WHERE e.study_id = $1 AND name = $2
         AND EXISTS (SELECT 1 FROM evaluator_tokens t WHERE t.evaluator_id = e.id)",
    )
    .bind(study.0)
    .bind(name)
    .fetch_optional(tx)
    .await?;
    // With no ballot dealt there is nothing to take over, and the reply to the first start may have been lost.
    Ok(known.filter(|&(_, dealt)| dealt == 0 || id.as_str().len() >= UNGUESSABLE_ID).map(|(id, _)| EvaluatorId(id)))
}
