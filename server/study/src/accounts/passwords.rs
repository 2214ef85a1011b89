//! Passwords, under Argon2id with the library's default cost.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use blindpair_domain::OrganiserId;
use blindpair_domain::console::MIN_PASSWORD_CHARACTERS;
use sqlx::AnyConnection;
use tokio::sync::Semaphore;

use super::sessions::{revoke_all, start_session};
use super::{Organiser, Session, stored_name};
use crate::{Db, Error, Result};

/// A hash takes a core and 19 MiB, so a flood of attempts must queue.
static HASHING: Semaphore = Semaphore::const_new(1);

pub async fn sign_in(db: &Db, name: &str, password: &str) -> Result<Session> {
    let organiser = verify(db, name, password).await?;
    let organiser = organiser.ok_or_else(|| Error::Invalid("the name or the password is wrong".into()))?;
    let mut tx = db.write().await?;
    let session = start_session(&mut tx, organiser).await?;
    tx.commit().await?;
    Ok(session)
}

/// Signs the account out everywhere, and gives a new session for the browser that asked.
pub async fn set_password(db: &Db, organiser: &Organiser, current: &str, new: &str) -> Result<Session> {
    if organiser.has_password && verify(db, &organiser.name, current).await?.is_none() {
        return Err(Error::Invalid("the current password is wrong".into()));
    }
    let hash = hash_new(new).await?;
    let mut tx = db.write().await?;
    store_hash(&mut tx, organiser.id, Some(hash)).await?;
    let session = start_session(&mut tx, organiser.id).await?;
    tx.commit().await?;
    Ok(session)
}

pub(super) async fn hash_new(password: &str) -> Result<String> {
    if password.chars().count() < MIN_PASSWORD_CHARACTERS {
        return Err(Error::Invalid(format!("a password needs at least {MIN_PASSWORD_CHARACTERS} characters")));
    }
    let password = password.to_owned();
    Ok(in_turn(move || hash(&password)).await)
}

pub(super) async fn store_hash(
    connection: &mut AnyConnection,
    organiser: OrganiserId,
    hash: Option<String>,
) -> Result<()> {
    sqlx::query("UPDATE organisers SET password = $1 WHERE id = $2")
        .bind(hash)
        .bind(organiser.0)
        .execute(&mut *connection)
        .await?;
    revoke_all(connection, organiser).await
}

async fn verify(db: &Db, name: &str, password: &str) -> Result<Option<OrganiserId>> {
    let account: Option<(i64, String)> =
        sqlx::query_as("SELECT id, password FROM organisers WHERE name = $1 AND password IS NOT NULL")
            .bind(stored_name(name))
            .fetch_optional(db.read())
            .await?;
    let password = password.to_owned();
    let check = move || match account {
        Some((id, hash)) => {
            Argon2::default().verify_password(password.as_bytes(), hash.as_str()).is_ok().then_some(OrganiserId(id))
        }
        None => {
            // An unknown name takes as long as a wrong password.
            std::hint::black_box(hash(&password));
            None
        }
    };
    Ok(in_turn(check).await)
}

fn hash(password: &str) -> String {
    Argon2::default().hash_password(password.as_bytes()).expect("the default parameters are valid").to_string()
}

async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let turn = HASHING.acquire().await;
    // The turn moves into the task, which runs on even if the request is dropped.
    let task = tokio::task::spawn_blocking(move || (work(), turn).0);
    task.await.expect("hashing does not panic")
}
