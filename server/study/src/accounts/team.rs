//! A study's owner, and the colleagues whom the owner invites.

use blindpair_domain::console::{Invitation, Team};
use blindpair_domain::{OrganiserId, StudyId};
use sqlx::AnyConnection;

use super::passwords::hash_new;
use super::sessions::start_session;
use super::{DAY, Organiser, Session, insert};
use crate::db::now;
use crate::{Db, Error, Result, Study, random};

const INVITATION_LIFETIME: i64 = 7 * DAY;

/// A study in the hands of its owner, who alone changes its team or deletes it.
pub struct Owned<'a>(pub(crate) &'a Study);

impl<'a> Owned<'a> {
    pub async fn by(db: &Db, organiser: &Organiser, study: &'a Study) -> Result<Option<Self>> {
        let owner: Option<i64> = sqlx::query_scalar("SELECT owner_id FROM studies WHERE id = $1")
            .bind(study.id.0)
            .fetch_optional(db.read())
            .await?;
        Ok((owner == Some(organiser.id.0)).then_some(Self(study)))
    }
}

pub async fn team(db: &Db, study: &Study) -> Result<Team> {
    let owner =
        sqlx::query_scalar("SELECT o.name FROM studies s JOIN organisers o ON o.id = s.owner_id WHERE s.id = $1")
            .bind(study.id.0)
            .fetch_one(db.read())
            .await?;
    let colleagues = sqlx::query_scalar(
        "SELECT o.name FROM colleagues c JOIN organisers o ON o.id = c.organiser_id WHERE c.study_id = $1 ORDER BY 1",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    let invitations: Vec<(i64, String)> = sqlx::query_as(
        "SELECT id, note FROM colleague_invitations WHERE study_id = $1 AND expires_at > $2 ORDER BY expires_at",
    )
    .bind(study.id.0)
    .bind(now())
    .fetch_all(db.read())
    .await?;
    let invitations = invitations.into_iter().map(|(id, note)| Invitation { id, note }).collect();
    Ok(Team { owner, colleagues, invitations })
}

/// The path of a link that lets one person in.
pub async fn invite(db: &Db, Owned(study): Owned<'_>, note: &str) -> Result<String> {
    let token = random::token();
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(
        "INSERT INTO colleague_invitations (id, study_id, token_hash, note, expires_at) VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(random::id())
    .bind(study.id.0)
    .bind(random::hash(&token))
    .bind(note)
    .bind(now() + INVITATION_LIFETIME)
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(format!("/join/{token}"))
}

pub async fn revoke_invitation(db: &Db, Owned(study): Owned<'_>, invitation: i64) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query("DELETE FROM colleague_invitations WHERE study_id = $1 AND id = $2")
        .bind(study.id.0)
        .bind(invitation)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

pub async fn remove_colleague(db: &Db, Owned(study): Owned<'_>, name: &str) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(
        "DELETE FROM colleagues WHERE study_id = $1 AND organiser_id = (SELECT id FROM organisers WHERE name = $2)",
    )
    .bind(study.id.0)
    .bind(name)
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

/// The name of the study that an invitation leads to. Looking does not use the invitation up.
pub async fn invited_to(db: &Db, token: &str) -> Result<String> {
    let name = sqlx::query_scalar(
        "SELECT s.name FROM colleague_invitations i JOIN studies s ON s.id = i.study_id
         WHERE i.token_hash = $1 AND i.expires_at > $2",
    );
    name.bind(random::hash(token)).bind(now()).fetch_optional(db.read()).await?.ok_or_else(spent)
}

pub async fn join(db: &Db, token: &str, organiser: &Organiser) -> Result<()> {
    let mut tx = db.write().await?;
    let study = use_up(&mut tx, token).await?;
    admit(&mut tx, study, organiser.id).await?;
    Ok(tx.commit().await?)
}

/// The one way to make an account from a browser.
pub async fn join_as_new(db: &Db, token: &str, name: &str, password: &str) -> Result<Session> {
    // A made-up token must not cost a hash.
    invited_to(db, token).await?;
    let hash = hash_new(password).await?;
    let mut tx = db.write().await?;
    let study = use_up(&mut tx, token).await?;
    let organiser = insert(&mut tx, name, Some(hash)).await?;
    admit(&mut tx, study, organiser).await?;
    let session = start_session(&mut tx, organiser).await?;
    tx.commit().await?;
    Ok(session)
}

async fn use_up(connection: &mut AnyConnection, token: &str) -> Result<StudyId> {
    let study: Option<i64> = sqlx::query_scalar(
        "DELETE FROM colleague_invitations WHERE token_hash = $1 AND expires_at > $2 RETURNING study_id",
    )
    .bind(random::hash(token))
    .bind(now())
    .fetch_optional(connection)
    .await?;
    study.map(StudyId).ok_or_else(spent)
}

async fn admit(connection: &mut AnyConnection, study: StudyId, organiser: OrganiserId) -> Result<()> {
    let added = sqlx::query(
        "INSERT INTO colleagues (study_id, organiser_id) SELECT id, $2 FROM studies WHERE id = $1 AND owner_id <> $2
         ON CONFLICT DO NOTHING",
    )
    .bind(study.0)
    .bind(organiser.0)
    .execute(connection)
    .await?;
    match added.rows_affected() {
        0 => Err(Error::Invalid("you are in this study already; pass the link to the colleague it is for".into())),
        _ => Ok(()),
    }
}

fn spent() -> Error {
    Error::NotFound("This invitation has been used, withdrawn or left for over a week. Ask for a new one.".into())
}
