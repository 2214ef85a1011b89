//! Ids and secrets.

use sha2::{Digest, Sha256};

pub(crate) fn id() -> i64 {
    rand::random_range(1..i64::MAX)
}

/// 128 bits, in a form that fits a link or a cookie.
pub(crate) fn token() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

/// Tokens are stored hashed, so that a copy of the database signs nobody in.
pub(crate) fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
