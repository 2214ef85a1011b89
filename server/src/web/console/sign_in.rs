use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use blindpair_app::console::sign_in::SignInPage;
use blindpair_study::accounts::{self, Session};
use leptos::prelude::view;

use super::access::{SESSION_COOKIE, Visitor, session};
use super::forms::Answer;
use crate::web::Site;
use crate::web::render::render;

pub async fn show() -> Response {
    page(None).await
}

pub async fn by_link(State(site): State<Site>, Visitor(organiser): Visitor, Path(token): Path<String>) -> Answer {
    Ok(match accounts::redeem_link(&site.db, &token).await? {
        Some(session) => enter(&site, session, "/studies"),
        // The link has done its work in this browser already.
        None if organiser.is_some() => Redirect::to("/studies").into_response(),
        None => {
            let problem = "This link has been used, or is more than a day old.";
            (StatusCode::FORBIDDEN, page(Some(problem.into())).await).into_response()
        }
    })
}

pub async fn sign_out(State(site): State<Site>, cookies: CookieJar) -> Answer {
    if let Some(session) = session(&cookies) {
        accounts::sign_out(&site.db, &session).await?;
    }
    let cookies = cookies.remove(site.cookie(SESSION_COOKIE, String::new(), "/".into()));
    Ok((cookies, Redirect::to("/sign-in")).into_response())
}

pub(super) fn enter(site: &Site, session: Session, path: &str) -> Response {
    (CookieJar::new().add(site.cookie(SESSION_COOKIE, session.0, "/".into())), Redirect::to(path)).into_response()
}

async fn page(problem: Option<String>) -> Response {
    render(move || view! { <SignInPage problem /> }).await
}
