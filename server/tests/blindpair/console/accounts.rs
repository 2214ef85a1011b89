use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use super::{Console, PASSWORD};
use crate::browser::Browser;
use crate::voting::sample::{VOTE_FORM, start};

async fn is_signed_in(browser: &mut Browser) -> bool {
    browser.get("/studies").await.url.path() == "/studies"
}

async fn sign_in(browser: &mut Browser, name: &str, password: &str) -> u16 {
    browser.post("/sign-in", &[("name", name), ("password", password)]).await.status
}

async fn studies(browser: &mut Browser) -> Vec<String> {
    browser.get("/studies").await.texts("tbody th")
}

async fn database(console: &Console) -> AnyConnection {
    AnyConnection::connect(&console.product.database.url).await.unwrap()
}

#[tokio::test]
async fn a_printed_link_signs_in_once() {
    let console = Console::new(1).await;
    let link = console.product.run(&["account", "link"]);
    let mut browser = console.stranger();
    browser.client.head(link.trim()).send().await.unwrap();
    assert_eq!(browser.get(link.trim()).await.texts("tbody th"), ["sample"]);
    assert_eq!(console.stranger().get(link.trim()).await.status, 403);
}

#[tokio::test]
async fn signing_out_ends_the_session_on_the_server() {
    let mut console = Console::new(1).await;
    let cookies = console.organiser.cookies.clone();
    console.organiser.post("/sign-out", &[]).await;
    console.organiser.cookies = cookies;
    assert!(!is_signed_in(&mut console.organiser).await);
}

#[tokio::test]
async fn links_sessions_and_invitations_run_out() {
    let mut console = Console::new(1).await;
    let (invitation, link) = (console.invite().await, console.product.run(&["account", "link"]));
    let sql = "UPDATE organiser_tokens SET expires_at = 1; UPDATE colleague_invitations SET expires_at = 1";
    sqlx::raw_sql(sql).execute(&mut database(&console).await).await.unwrap();
    assert!(!is_signed_in(&mut console.organiser).await);
    assert_eq!(console.stranger().get(link.trim()).await.status, 403);
    assert_eq!(console.stranger().get(&invitation).await.status, 404);
}

#[tokio::test]
async fn there_is_no_password_until_one_is_set() {
    let mut console = Console::new(1).await;
    let mut elsewhere = console.stranger();
    for guess in ["", "admin", PASSWORD] {
        assert_eq!(sign_in(&mut elsewhere, "admin", guess).await, 422);
    }
    assert_eq!(console.organiser.post("/account", &[("new_password", "too short")]).await.status, 422);
    console.organiser.post("/account", &[("new_password", PASSWORD)]).await;
    assert_eq!(sign_in(&mut elsewhere, " Admin", PASSWORD).await, 200);
    assert_eq!(studies(&mut elsewhere).await, ["sample"]);
}

#[tokio::test]
async fn changing_a_password_needs_the_old_one_and_signs_other_browsers_out() {
    let mut console = Console::new(1).await;
    console.organiser.post("/account", &[("new_password", PASSWORD)]).await;
    let mut elsewhere = console.stranger();
    sign_in(&mut elsewhere, "admin", PASSWORD).await;
    let change = |current| [("password", current), ("new_password", "blåbær og bringebær")];
    assert_eq!(elsewhere.post("/account", &change("wrong")).await.status, 422);
    assert!(is_signed_in(&mut console.organiser).await);
    elsewhere.post("/account", &change(PASSWORD)).await;
    assert!(is_signed_in(&mut elsewhere).await);
    assert!(!is_signed_in(&mut console.organiser).await);
}

#[tokio::test]
async fn a_reset_forgets_the_password_and_the_sessions() {
    let mut console = Console::new(1).await;
    console.organiser.post("/account", &[("new_password", PASSWORD)]).await;
    let link = console.product.run(&["account", "reset", "admin"]);
    assert!(!is_signed_in(&mut console.organiser).await);
    assert_eq!(sign_in(&mut console.organiser, "admin", PASSWORD).await, 422);
    assert_eq!(console.organiser.get(link.trim()).await.texts("tbody th"), ["sample"]);
    assert!(console.product.fail(&["account", "reset", "nobody"]).contains("no account named"));
}

#[tokio::test]
async fn guessing_passwords_is_stopped_but_a_link_still_works() {
    let console = Console::new(1).await;
    let mut browser = console.stranger();
    for _ in 0..30 {
        assert_eq!(sign_in(&mut browser, "admin", "a guess").await, 422);
    }
    assert_eq!(sign_in(&mut browser, "admin", "a guess").await, 429);
    browser.get(console.product.run(&["account", "link"]).trim()).await;
    assert!(is_signed_in(&mut browser).await);
}

#[tokio::test]
async fn an_invitation_lets_one_colleague_into_one_study() {
    let mut console = Console::new(1).await;
    console.organiser.post("/studies", &[("name", "Blåbær 2")]).await;
    let link = console.invite().await;
    let mut kari = console.stranger();
    let join = |name| [("name", name), ("new_password", PASSWORD)];
    assert_eq!(kari.post(&link, &join("Admin")).await.status, 422, "a refused name leaves the invitation unused");
    assert_eq!(kari.post(&link, &join("Kari")).await.texts("tbody th"), ["sample"]);
    assert_eq!(console.stranger().post(&link, &join("Ola")).await.status, 404);
    for owners_alone in ["team", "team/remove", "delete"] {
        assert_eq!(kari.post(&format!("/studies/sample/{owners_alone}"), &[("name", "sample")]).await.status, 403);
    }
    console.post("/team/remove", &[("colleague", "kari")]).await;
    assert_eq!(kari.get("/studies/sample").await.status, 404);
}

#[tokio::test]
async fn an_invitation_can_be_withdrawn_or_taken_by_an_existing_account() {
    let mut console = Console::new(1).await;
    let withdrawn = console.invite().await;
    let team = console.get("/team").await;
    console.organiser.submit(&team, "form:has([name=invitation])", &[]).await;
    let mut ola = console.other_organiser("ola").await;
    assert_eq!(ola.post(&withdrawn, &[]).await.status, 404);
    assert_eq!(ola.post(&console.invite().await, &[]).await.texts("tbody th"), ["sample"]);
}

#[tokio::test]
async fn a_study_is_its_owners_until_the_account_is_removed() {
    let mut console = Console::new(1).await;
    let mut ola = console.other_organiser("ola").await;
    assert_eq!(ola.post("/studies", &[("name", "sample")]).await.status, 422);
    assert_eq!(ola.post("/studies", &[("name", "Olas prøve")]).await.text("h1"), "Olas prøve");
    assert_eq!(studies(&mut ola).await, ["Olas prøve"]);
    assert_eq!(studies(&mut console.organiser).await, ["sample"]);
    console.product.run(&["account", "remove", "ola"]);
    assert!(!is_signed_in(&mut ola).await);
    assert_eq!(studies(&mut console.organiser).await, ["Olas prøve", "sample"]);
    assert_eq!(console.product.run(&["account", "list"]), "admin\n");
}

#[tokio::test]
async fn deleting_a_study_asks_for_its_name_and_leaves_nothing() {
    let mut console = Console::new(150).await;
    let (mut evaluator, ballot) = start(&console.server.url, &console.link).await;
    evaluator.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await;
    console.add_writer("writer1", "nn").await;
    console.post("/translations", &[]).await;
    assert_eq!(console.post("/delete", &[("name", "Sample")]).await.status, 422);
    assert_eq!(console.summaries(&[]).len(), 300);
    assert!(console.post("/delete", &[("name", "sample")]).await.text(".lead").contains("no study"));
    let mut database = database(&console).await;
    for table in ["studies", "articles", "summaries", "votes", "ballots", "pairs", "writers", "translations"] {
        let count = sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
        assert_eq!(count.fetch_one(&mut database).await.unwrap(), 0, "{table}");
    }
}

#[tokio::test]
async fn the_database_holds_no_token_and_no_password() {
    let mut console = Console::new(1).await;
    console.organiser.post("/account", &[("new_password", PASSWORD)]).await;
    let links =
        [console.invite().await, console.add_writer("writer1", "nb").await, console.product.run(&["account", "link"])];
    let tokens = links.iter().map(|link| link.trim().rsplit('/').next().unwrap());
    let stored: Vec<String> = sqlx::query_scalar(
        "SELECT token_hash FROM organiser_tokens UNION ALL SELECT token_hash FROM colleague_invitations
         UNION ALL SELECT token_hash FROM writers UNION ALL SELECT password FROM organisers",
    )
    .fetch_all(&mut database(&console).await)
    .await
    .unwrap();
    assert_eq!(stored.len(), 5);
    assert!(stored.iter().any(|hash| hash.starts_with("$argon2id$")));
    for secret in tokens.chain([&console.organiser.cookies["organiser"], PASSWORD]) {
        assert!(!stored.concat().contains(secret));
    }
}
