//! Extractors that say who is asking, and refuse everyone else.

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use blindpair_domain::console::Frame;
use blindpair_study::Study;
use blindpair_study::accounts::team::Owned;
use blindpair_study::accounts::{Organiser, Session};
use serde::Deserialize;

use crate::web::{Site, WebError};

pub(super) const SESSION_COOKIE: &str = "organiser";

pub(super) fn session(cookies: &CookieJar) -> Option<Session> {
    cookies.get(SESSION_COOKIE).map(|cookie| Session(cookie.value().to_owned()))
}

/// The organiser, if one is signed in.
pub(super) struct Visitor(pub Option<Organiser>);

impl FromRequestParts<Site> for Visitor {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, WebError> {
        match session(&CookieJar::from_headers(&parts.headers)) {
            Some(session) => Ok(Self(Organiser::signed_in(&site.db, &session).await?)),
            None => Ok(Self(None)),
        }
    }
}

/// Sends a stranger to sign in.
pub(super) struct SignedIn(pub Organiser);

impl FromRequestParts<Site> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let Visitor(organiser) = Visitor::from_request_parts(parts, site).await.map_err(WebError::into_response)?;
        organiser.map(Self).ok_or_else(|| Redirect::to("/sign-in").into_response())
    }
}

/// The study of a route under `/studies/{study}`. Another organiser's study is not found.
pub struct Managed {
    pub study: Study,
    pub organiser: Organiser,
}

impl Managed {
    pub fn frame(&self) -> Frame {
        Frame {
            organiser: self.organiser.name.clone(),
            study: self.study.name.clone(),
            path: self.study.console_path(),
            state: self.study.state,
        }
    }

    pub(super) async fn owned(&self, site: &Site) -> Result<Owned<'_>, WebError> {
        let owned = Owned::by(&site.db, &self.organiser, &self.study).await?;
        owned.ok_or_else(|| WebError::new(StatusCode::FORBIDDEN, "Only the study's owner can do this."))
    }

    /// Leads to one of the study's pages, such as `/settings`.
    pub fn redirect(&self, below: &str) -> Response {
        Redirect::to(&format!("{}{below}", self.study.console_path())).into_response()
    }
}

impl FromRequestParts<Site> for Managed {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        #[derive(Deserialize)]
        struct Parameters {
            study: String,
        }
        let SignedIn(organiser) = SignedIn::from_request_parts(parts, site).await?;
        let path = Path::<Parameters>::from_request_parts(parts, site).await.map_err(IntoResponse::into_response)?;
        match Study::managed_by(&site.db, &organiser, &path.study).await {
            Ok(Some(study)) => Ok(Self { study, organiser }),
            Ok(None) => Err(WebError::not_found().into_response()),
            Err(error) => Err(WebError::from(error).into_response()),
        }
    }
}
