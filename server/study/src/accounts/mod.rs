//! Organisers: who they are, and how they sign in.

mod sessions;

use blindpair_domain::OrganiserId;

pub use sessions::{Session, operator_link, redeem_link, sign_out};

/// The account of whoever runs the server. It owns the studies made from the command line.
const OPERATOR: OrganiserId = OrganiserId(1);
const OPERATOR_FIRST_NAME: &str = "admin";

const DAY: i64 = 24 * 60 * 60 * 1000;

/// Only signing in makes one, so a use case that takes it cannot be reached without.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Organiser {
    pub id: OrganiserId,
    pub name: String,
    pub has_password: bool,
}
