#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. The message says how to mend it.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("the database failed: {0}")]
    Database(sqlx::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

/// What we stored ourselves always parses, unless the database is damaged.
macro_rules! damaged_when {
    ($($error:ty),+) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::Database(sqlx::Error::Decode(error.into()))
            }
        }
    )+};
}

damaged_when!(blindpair_domain::UnknownKeyword, serde_json::Error);
