//! One-time links, and the sessions that they start.

use blindpair_domain::OrganiserId;
use sqlx::AnyConnection;

use super::{DAY, Organiser};
use crate::db::now;
use crate::{Db, Result, random};

const LINK_LIFETIME: i64 = DAY;
const SESSION_LIFETIME: i64 = 30 * DAY;

/// The secret that a signed-in browser keeps as its cookie.
pub struct Session(pub String);

impl Organiser {
    pub async fn signed_in(db: &Db, session: &Session) -> Result<Option<Self>> {
        let row: Option<(i64, String, Option<String>)> = sqlx::query_as(
            "SELECT o.id, o.name, o.password FROM organiser_tokens t JOIN organisers o ON o.id = t.organiser_id
             WHERE t.token_hash = $1 AND t.purpose = 'session' AND t.expires_at > $2",
        )
        .bind(random::hash(&session.0))
        .bind(now())
        .fetch_optional(db.read())
        .await?;
        Ok(row.map(|(id, name, password)| Self { id: id.into(), name, has_password: password.is_some() }))
    }
}

/// Uses up a link. Gives nothing for one that is unknown, used or too old.
pub async fn redeem_link(db: &Db, token: &str) -> Result<Option<Session>> {
    let mut tx = db.write().await?;
    let organiser: Option<i64> = sqlx::query_scalar(
        "DELETE FROM organiser_tokens WHERE token_hash = $1 AND purpose = 'link' AND expires_at > $2
         RETURNING organiser_id",
    )
    .bind(random::hash(token))
    .bind(now())
    .fetch_optional(&mut *tx)
    .await?;
    let Some(organiser) = organiser else { return Ok(None) };
    let session = start_session(&mut tx, organiser.into()).await?;
    tx.commit().await?;
    Ok(Some(session))
}

pub async fn sign_out(db: &Db, session: &Session) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM organiser_tokens WHERE token_hash = $1")
        .bind(random::hash(&session.0))
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

pub(super) async fn issue_link(connection: &mut AnyConnection, organiser: OrganiserId) -> Result<String> {
    Ok(format!("/sign-in/{}", issue(connection, organiser, "link", LINK_LIFETIME).await?))
}

pub(super) async fn start_session(connection: &mut AnyConnection, organiser: OrganiserId) -> Result<Session> {
    Ok(Session(issue(connection, organiser, "session", SESSION_LIFETIME).await?))
}

/// Ends all of an organiser's sessions and unused links.
pub(super) async fn revoke_all(connection: &mut AnyConnection, organiser: OrganiserId) -> Result<()> {
    sqlx::query("DELETE FROM organiser_tokens WHERE organiser_id = $1").bind(organiser.0).execute(connection).await?;
    Ok(())
}

async fn issue(connection: &mut AnyConnection, organiser: OrganiserId, purpose: &str, lifetime: i64) -> Result<String> {
    sqlx::query("DELETE FROM organiser_tokens WHERE expires_at <= $1").bind(now()).execute(&mut *connection).await?;
    let token = random::token();
    sqlx::query("INSERT INTO organiser_tokens (token_hash, organiser_id, purpose, expires_at) VALUES ($1, $2, $3, $4)")
        .bind(random::hash(&token))
        .bind(organiser.0)
        .bind(purpose)
        .bind(now() + lifetime)
        .execute(connection)
        .await?;
    Ok(token)
}
