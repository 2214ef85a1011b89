//! The endpoints that the operator has registered for every study.

use blindpair_domain::generation::{Endpoint, name_problem};

use crate::{Db, Error, Result};

/// For the command line alone: an endpoint makes the server send requests to an address.
pub async fn add_endpoint(db: &Db, name: &str, endpoint: &Endpoint) -> Result<()> {
    if let Some(problem) = name_problem("endpoint", name) {
        return Err(Error::Invalid(problem));
    }
    let mut tx = db.write().await?;
    sqlx::query(
        "INSERT INTO endpoints (name, endpoint) VALUES ($1, $2)
         ON CONFLICT (name) DO UPDATE SET endpoint = excluded.endpoint",
    )
    .bind(name)
    .bind(serde_json::to_string(endpoint)?)
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

pub async fn remove_endpoint(db: &Db, name: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let removed = sqlx::query("DELETE FROM endpoints WHERE name = $1").bind(name).execute(&mut *tx).await?;
    tx.commit().await?;
    if removed.rows_affected() == 0 { Err(unknown(name)) } else { Ok(()) }
}

/// Each endpoint with its name, in the order of the names.
pub async fn endpoints(db: &Db) -> Result<Vec<(String, Endpoint)>> {
    let rows: Vec<(String, String)> =
        sqlx::query_as("SELECT name, endpoint FROM endpoints ORDER BY name").fetch_all(db.read()).await?;
    rows.into_iter().map(|(name, endpoint)| Ok((name, serde_json::from_str(&endpoint)?))).collect()
}

pub async fn endpoint(db: &Db, name: &str) -> Result<Endpoint> {
    let found = endpoints(db).await?.into_iter().find(|(candidate, _)| candidate == name);
    found.map(|(_, endpoint)| endpoint).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> Error {
    Error::Invalid(format!(
        "no endpoint is registered as {name:?}. Whoever runs the server can add one with `blindpair endpoints add`"
    ))
}
