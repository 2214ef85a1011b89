//! What whoever runs the server does to accounts from the command line. Links are given as paths.

use blindpair_domain::OrganiserId;
use sqlx::AnyConnection;

use super::passwords::store_hash;
use super::sessions::issue_link;
use super::{OPERATOR, OPERATOR_NAME, insert, insert_operator, stored_name};
use crate::{Db, Error, Result};

/// A one-time link for whoever runs the server.
pub async fn operator_link(db: &Db) -> Result<String> {
    link(db, OPERATOR_NAME).await
}

pub async fn link(db: &Db, name: &str) -> Result<String> {
    let mut tx = db.write().await?;
    let organiser = find(&mut tx, name).await?;
    let path = issue_link(&mut tx, organiser).await?;
    tx.commit().await?;
    Ok(path)
}

/// Makes an account without a password, and gives the link that first signs it in.
pub async fn add(db: &Db, name: &str) -> Result<String> {
    let mut tx = db.write().await?;
    insert(&mut tx, name, None).await?;
    tx.commit().await?;
    link(db, name).await
}

/// Forgets the password, signs the account out everywhere, and gives a link.
pub async fn reset(db: &Db, name: &str) -> Result<String> {
    let mut tx = db.write().await?;
    let organiser = find(&mut tx, name).await?;
    store_hash(&mut tx, organiser, None).await?;
    tx.commit().await?;
    link(db, name).await
}

/// The account's studies pass to whoever runs the server.
pub async fn remove(db: &Db, name: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let organiser = find(&mut tx, name).await?;
    if organiser == OPERATOR {
        return Err(Error::Invalid(format!("{OPERATOR_NAME} runs the server and cannot be removed; reset it instead")));
    }
    sqlx::query("UPDATE studies SET owner_id = $1 WHERE owner_id = $2")
        .bind(OPERATOR.0)
        .bind(organiser.0)
        .execute(&mut *tx)
        .await?;
    sqlx::query("DELETE FROM organisers WHERE id = $1").bind(organiser.0).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}

pub async fn names(db: &Db) -> Result<Vec<String>> {
    let names = sqlx::query_scalar("SELECT name FROM organisers UNION SELECT $1 ORDER BY 1").bind(OPERATOR_NAME);
    Ok(names.fetch_all(db.read()).await?)
}

async fn find(connection: &mut AnyConnection, name: &str) -> Result<OrganiserId> {
    insert_operator(connection).await?;
    let id: Option<i64> = sqlx::query_scalar("SELECT id FROM organisers WHERE name = $1")
        .bind(stored_name(name))
        .fetch_optional(connection)
        .await?;
    id.map(OrganiserId)
        .ok_or_else(|| Error::NotFound(format!("there is no account named {name:?}; see `blindpair account list`")))
}
