//! The address that links start with.

use crate::{Db, Result};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:3000";

/// Where the site was last served, or else where `serve` listens by default.
pub async fn url(db: &Db) -> Result<String> {
    let stored = sqlx::query_scalar("SELECT url FROM site").fetch_optional(db.read()).await?;
    Ok(stored.unwrap_or_else(|| format!("http://{DEFAULT_ADDRESS}")))
}

pub async fn remember_url(db: &Db, url: &str) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("INSERT INTO site (id, url) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET url = $1")
        .bind(url)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}
