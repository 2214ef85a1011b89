//! Organisers: who they are, how they sign in, and whom they let into their studies.

mod administration;
mod passwords;
mod sessions;
pub mod team;

use blindpair_domain::OrganiserId;
use sqlx::AnyConnection;

pub use administration::{add, link, names, operator_link, remove, reset};
pub use passwords::{set_password, sign_in};
pub use sessions::{Session, redeem_link, sign_out};

use crate::{Error, Result, random};

/// The account of whoever runs the server. It owns the studies made from the command line.
const OPERATOR: OrganiserId = OrganiserId(1);
pub const OPERATOR_NAME: &str = "admin";

const MAX_NAME_CHARACTERS: usize = 100;
const DAY: i64 = 24 * 60 * 60 * 1000;

/// Only signing in makes one, so a use case that takes it cannot be reached without.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Organiser {
    pub id: OrganiserId,
    pub name: String,
    pub has_password: bool,
}

/// The one spelling under which a name is stored and looked up.
fn stored_name(name: &str) -> String {
    name.trim().to_lowercase()
}

async fn insert(connection: &mut AnyConnection, name: &str, password_hash: Option<String>) -> Result<OrganiserId> {
    let name = stored_name(name);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_.@+".contains(c));
    if !is_plain || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        return Err(Error::Invalid(format!(
            "{name:?} cannot name an account. Use up to {MAX_NAME_CHARACTERS} letters, digits, spaces and - _ . @ +"
        )));
    }
    insert_operator(connection).await?;
    let id: Option<i64> = sqlx::query_scalar(
        "INSERT INTO organisers (id, name, password) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id",
    )
    .bind(random::id())
    .bind(&name)
    .bind(password_hash)
    .fetch_optional(connection)
    .await?;
    id.map(OrganiserId).ok_or_else(|| Error::Invalid(format!("the name {name:?} is taken; choose another")))
}

/// No migration does this, so that a new database is empty and a backup can be restored into it.
async fn insert_operator(connection: &mut AnyConnection) -> Result<()> {
    sqlx::query("INSERT INTO organisers (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(OPERATOR.0)
        .bind(OPERATOR_NAME)
        .execute(connection)
        .await?;
    Ok(())
}
