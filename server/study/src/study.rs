//! A study, and the lock under which it is changed.

use blindpair_domain::settings::Settings;
use blindpair_domain::{StudyId, StudyState};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use crate::db::{Tx, now};
use crate::{Db, Error, Result, random};

const MAX_NAME_CHARACTERS: usize = 100;

/// Holding one is the right to manage the study: it comes from the command line or from a signed-in organiser.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Study {
    pub id: StudyId,
    pub name: String,
    /// The secret part of the evaluators' link.
    pub link: String,
    pub state: StudyState,
    pub settings: Settings,
    /// Rises with every write to the study.
    pub revision: i64,
}

impl Study {
    /// For the command line, whose user can read the database anyway.
    pub async fn named(db: &Db, name: &str) -> Result<Self> {
        let row = sqlx::query("SELECT * FROM studies WHERE name = $1").bind(name).fetch_optional(db.read()).await?;
        let row = row.ok_or_else(|| Error::NotFound(format!("there is no study named {name:?}")))?;
        Self::from_row(&row)
    }

    pub(crate) async fn with_id(db: &Db, id: StudyId) -> Result<Self> {
        let row = sqlx::query("SELECT * FROM studies WHERE id = $1").bind(id.0).fetch_optional(db.read()).await?;
        Self::from_row(&row.ok_or_else(deleted)?)
    }

    /// Makes a draft study, or nothing if the name is taken.
    pub(crate) async fn insert(connection: &mut AnyConnection, name: &str) -> Result<Option<Self>> {
        check_name(name)?;
        let row = sqlx::query(
            "INSERT INTO studies (id, name, link, state, settings, created_at) VALUES ($1, $2, $3, 'draft', $4, $5)
             ON CONFLICT (name) DO NOTHING RETURNING *",
        )
        .bind(random::id())
        .bind(name)
        .bind(random::token())
        .bind(serde_json::to_string(&Settings::default())?)
        .bind(now())
        .fetch_optional(connection)
        .await?;
        row.as_ref().map(Self::from_row).transpose()
    }

    /// Starts a write that has the study to itself, on either database, and reads the study as it now stands.
    pub(crate) async fn lock(db: &Db, id: StudyId) -> Result<(Tx, Self)> {
        let mut tx = db.write().await?;
        let row = sqlx::query("UPDATE studies SET revision = revision + 1 WHERE id = $1 RETURNING *")
            .bind(id.0)
            .fetch_optional(&mut *tx)
            .await?;
        Ok((tx, Self::from_row(&row.ok_or_else(deleted)?)?))
    }

    pub(crate) fn from_row(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: StudyId(row.try_get("id")?),
            name: row.try_get("name")?,
            link: row.try_get("link")?,
            state: row.try_get::<String, _>("state")?.parse()?,
            settings: serde_json::from_str(&row.try_get::<String, _>("settings")?)?,
            revision: row.try_get("revision")?,
        })
    }

    /// The evaluators' link, without the site's address.
    pub fn voting_path(&self) -> String {
        format!("/s/{}", self.link)
    }
}

fn deleted() -> Error {
    Error::NotFound("the study has been deleted".into())
}

fn check_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(char::is_alphanumeric) && !name.ends_with(' ');
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
    if starts_well && is_plain && name.chars().count() <= MAX_NAME_CHARACTERS {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{name:?} cannot name a study. Use up to {MAX_NAME_CHARACTERS} letters, digits, spaces and - _ . \
         and start with a letter or digit"
    )))
}
