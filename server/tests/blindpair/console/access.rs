//! Walks every route in the source as each kind of outsider.

use std::collections::BTreeSet;
use std::path::Path;

use reqwest::Method;
use reqwest::header::{COOKIE, LOCATION};

use super::Console;
use crate::browser::Browser;
use crate::voting::sample::start;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    /// Says nothing of any study.
    Anyone,
    AnyOrganiser,
    TheStudysOrganisers,
    /// The address holds a secret, and no cookie stands in for it.
    WhoeverHasTheLink,
}

/// A path that ends in `*` stands for all that begin so.
const RULES: &[(&str, Rule)] = &[
    ("/", Rule::Anyone),
    ("/healthz", Rule::Anyone),
    ("/assets/{version}/{name}", Rule::Anyone),
    ("/sign-in", Rule::Anyone),
    ("/sign-out", Rule::Anyone),
    ("/account", Rule::AnyOrganiser),
    ("/studies", Rule::AnyOrganiser),
    ("/studies/{study}*", Rule::TheStudysOrganisers),
    ("/sign-in/{token}", Rule::WhoeverHasTheLink),
    ("/join/{token}", Rule::WhoeverHasTheLink),
    ("/write/{token}*", Rule::WhoeverHasTheLink),
    ("/s/{link}*", Rule::WhoeverHasTheLink),
];

/// The study's name, its systems and its texts.
const SECRETS: [&str; 4] = ["sample", "skribent", "maskin", "sammendrag av"];

fn rule(route: &str) -> Rule {
    let applies = |path: &str| path.strip_suffix('*').map_or(path == route, |start| route.starts_with(start));
    RULES.iter().find(|rule| applies(rule.0)).unwrap_or_else(|| panic!("state who may use {route} in RULES")).1
}

/// axum cannot list a router's routes, so they are read from the code.
fn routes_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| routes_in(&entry.unwrap().path())).collect();
    }
    let code = std::fs::read_to_string(path).unwrap();
    for unseen in [".nest(", ".nest_service(", ".route_service(", "#[server"] {
        assert!(!code.contains(unseen), "{} adds routes by {unseen}, which this test cannot follow", path.display());
    }
    let route = |call: &str| Some(call.trim_start().strip_prefix('"')?.split_once('"')?.0.to_owned());
    code.split(".route(").skip(1).map(|call| route(call).expect("a route's path must be written out")).collect()
}

fn routes() -> BTreeSet<String> {
    let routes = ["src", "../app"].map(|folder| routes_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
    routes.into_iter().flatten().collect()
}

/// The real study, and a wrong guess at every other parameter.
fn address(route: &str) -> String {
    let parts = route.split('/').map(|part| match part {
        "{study}" => "sample",
        _ if part.starts_with('{') => "1",
        _ => part,
    });
    Vec::from_iter(parts).join("/")
}

/// The status, where it leads, and the body. It follows no redirect and keeps no cookie.
async fn ask(browser: &Browser, method: Method, route: &str) -> (u16, String, String) {
    let cookies = Vec::from_iter(browser.cookies.iter().map(|(name, value)| format!("{name}={value}"))).join("; ");
    let request = browser.client.request(method, browser.url(&address(route))).header(COOKIE, cookies);
    let response = request.form(&[("count", "1")]).send().await.unwrap();
    let location = response.headers().get(LOCATION).map_or("", |location| location.to_str().unwrap()).to_owned();
    (response.status().as_u16(), location, response.text().await.unwrap())
}

async fn walk(who: &str, browser: &Browser, is_organiser: bool) {
    // Signing out comes last, or the rest would be asked as a stranger.
    let (sign_out, others): (Vec<_>, Vec<_>) = routes().into_iter().partition(|route| route == "/sign-out");
    for route in others.iter().chain(&sign_out) {
        let mut methods_served = 0;
        for method in [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            let (status, location, body) = ask(browser, method.clone(), route).await;
            let asked = format!("{who}: {method} {route} gave {status} {location}");
            assert!(!SECRETS.iter().any(|secret| body.contains(secret)), "{asked}: {body}");
            if status == 405 {
                continue;
            }
            methods_served += 1;
            let is_kept = match (rule(route), is_organiser) {
                (Rule::Anyone, _) | (Rule::AnyOrganiser, true) => status < 500,
                (Rule::AnyOrganiser | Rule::TheStudysOrganisers, false) => location == "/sign-in",
                (Rule::TheStudysOrganisers, true) => status == 404,
                (Rule::WhoeverHasTheLink, _) => matches!(status, 403 | 404) || (is_organiser && location == "/studies"),
            };
            assert!(is_kept, "{asked}");
        }
        assert!(methods_served > 0, "{route} was never reached");
    }
}

#[tokio::test]
async fn every_route_keeps_its_rule() {
    let mut console = Console::new(3).await;
    assert!(routes().len() > 50);
    walk("a stranger", &console.stranger(), false).await;

    let (mut evaluator, _) = start(&console.server.url, &console.link).await;
    evaluator.cookies.insert("organiser".into(), evaluator.cookies.values().next().unwrap().clone());
    walk("an evaluator", &evaluator, false).await;

    let (mut writer, link) = (console.stranger(), console.add_writer("writer1", "nb").await);
    assert_eq!(writer.get(&link).await.status, 200);
    writer.cookies.insert("organiser".into(), link.rsplit('/').next().unwrap().into());
    walk("a writer", &writer, false).await;

    let mut other = console.other_organiser("ola").await;
    other.post("/studies", &[("name", "other")]).await;
    walk("another study's organiser", &other, true).await;

    assert_eq!(console.get("").await.text(".badge"), "Open for voting");
}

#[tokio::test]
async fn ids_from_another_study_reach_nothing() {
    let mut console = Console::new(1).await;
    let writer_link = console.add_writer("writer1", "nb").await;
    let article = console.get("/corpus").await.attributes(".articles a", "href").remove(0);
    let upload = console.upload(&[("more.csv", b"article,summary\nText,Short")]).await.url.path().to_owned();
    let mut other = console.other_organiser("ola").await;
    other.post("/studies", &[("name", "other")]).await;
    let as_other = |path: &str| path.replace("/studies/sample", "/studies/other");

    for path in [&article, &upload] {
        assert_eq!(other.get(&as_other(path)).await.status, 404, "{path}");
    }
    for page in [&article, "/studies/sample/systems", "/studies/sample/writers"] {
        let before = console.organiser.get(page).await;
        let actions = before.attributes("main .action", "action");
        assert!(!actions.is_empty());
        for action in actions {
            other.post(&as_other(&action), &[("withheld", "on"), ("system", "maskin"), ("kind", "human")]).await;
        }
        assert_eq!(console.organiser.get(page).await.text("main"), before.text("main"));
    }
    assert_eq!(console.stranger().get(&writer_link).await.status, 200);
}
