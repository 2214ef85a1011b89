use axum::Form;
use axum::extract::State;
use axum::response::Response;
use blindpair_app::console::studies::StudiesPage;
use blindpair_study::accounts::Organiser;
use blindpair_study::console::studies;
use leptos::prelude::view;
use serde::Deserialize;

use super::Managed;
use super::access::SignedIn;
use super::forms::{Answer, Text, refused};
use crate::web::Site;
use crate::web::render::render;

#[derive(Deserialize)]
pub struct Named {
    name: Text,
}

pub async fn list(State(site): State<Site>, SignedIn(organiser): SignedIn) -> Answer {
    page(&site, organiser, String::new(), None).await
}

pub async fn create(State(site): State<Site>, SignedIn(organiser): SignedIn, Form(form): Form<Named>) -> Answer {
    match studies::create(&site.db, &organiser, &form.name).await {
        Ok(study) => Ok(Managed { study, organiser }.redirect("")),
        Err(error) => refused(error, |problem| page(&site, organiser, form.name.0, problem)).await,
    }
}

pub async fn overview(managed: Managed) -> Response {
    use blindpair_app::console::{StudyPage, Tab};
    let frame = managed.frame();
    render(move || view! { <StudyPage frame tab=Tab::Overview>""</StudyPage> }).await
}

async fn page(site: &Site, organiser: Organiser, name: String, problem: Option<String>) -> Answer {
    let studies = studies::list(&site.db, &organiser).await?;
    Ok(render(move || view! { <StudiesPage organiser=organiser.name studies name problem /> }).await)
}
