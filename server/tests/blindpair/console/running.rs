//! Settings, jobs, and opening and closing.

use blindpair_domain::settings::Settings;
use blindpair_study::Study;

use super::Console;
use crate::voting::sample::{VOTE_FORM, exported_votes, start};

async fn settings(console: &Console) -> Settings {
    Study::named(&console.product.database.db, "sample").await.unwrap().settings
}

#[tokio::test]
async fn the_settings_form_saves_all_or_keeps_what_was_typed() {
    let mut console = Console::new(1).await;
    let mut form =
        vec![("title", "Prøve"), ("instructions", "Les.\r\nVelg."), ("forced_choice", "on"), ("check_every", "1")];
    let refused = console.post("/settings", &form).await;
    assert!(refused.text(".problem").contains("choose 2 or more"));
    assert_eq!(refused.text("[name=instructions]"), "Les.\nVelg.");
    assert_eq!(settings(&console).await, Settings::default());
    form[3].1 = "5";
    console.post("/settings", &form).await;
    let expected = Settings {
        title: "Prøve".into(),
        instructions: "Les.\nVelg.".into(),
        forced_choice: true,
        check_every: 5.try_into().ok(),
        ..Settings::default()
    };
    assert_eq!(settings(&console).await, expected);
    assert_eq!(console.get("/settings").await.attributes("[checked]", "name"), ["forced_choice"]);
}

#[tokio::test]
async fn a_browser_cannot_name_a_folder_or_an_address() {
    let mut console = Console::new(1).await;
    let folder = console.product.database.folder.path().join("models/local");
    std::fs::create_dir_all(&folder).unwrap();
    let address = console.server.url.clone();
    for (model, endpoint) in
        [(folder.to_str().unwrap(), ""), ("models/local", ""), ("../local", ""), (&address, ""), ("any", &address)]
    {
        let form = [("models", model), ("endpoint", endpoint), ("prompt", "{{article}}")];
        let page = console.post("/generate", &form).await;
        assert_eq!((page.status, page.has(".job")), (422, false), "{model} {endpoint}");
    }
}

#[tokio::test]
async fn an_organiser_keeps_prompt_sets_of_their_own() {
    let mut console = Console::new(1).await;
    let set = |prompts| [("set", "egen"), ("set_language", "Nynorsk"), ("set_prompts", prompts)];
    assert!(console.post("/prompt-sets", &set("Kort")).await.text(".problem").contains("{{article}}"));
    let page = console.post("/prompt-sets", &set("Kort: {{article}}\r\n---\r\n{{article}}\r\nAltså:")).await;
    let listed = console.product.run(&["prompts", "sample"]);
    assert!(listed.ends_with("egen:1\tnn\tKort: {{article}}\negen:2\tnn\t{{article}}\\nAltså:\n"), "{listed}");
    console.organiser.submit(&page, "[action$=remove]", &[]).await;
    assert!(!console.product.run(&["prompts", "sample"]).contains("egen:"));
}

#[tokio::test]
async fn closing_stops_votes_and_a_preview_counts_none() {
    let mut console = Console::new(2).await;
    let (mut evaluator, ballot) = start(&console.server.url, &console.link).await;
    let ballot = evaluator.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await;
    console.post("/close", &[]).await;
    evaluator.submit(&ballot, VOTE_FORM, &[("choice", "b")]).await;
    let welcome = console.post("/preview", &[]).await;
    let ballot = console.organiser.submit(&welcome, "form[data-start]", &[]).await;
    console.organiser.submit(&ballot, VOTE_FORM, &[("choice", "tie")]).await;
    assert_eq!(console.get("").await.text(".lead"), "Voting is closed, with 1 vote from 1 evaluator.");
    assert_eq!(exported_votes(&console.product, &["choice"]), [["a"]]);
}

#[tokio::test]
async fn what_gives_a_side_away_is_shown_before_opening() {
    let mut console = Console::new(1).await;
    console.product.write(
        "telling.csv",
        "article_id,article,system,kind,summary\na,Tekst.,kari,human,Kort.\na,Tekst.,tom,model,**Kort.**",
    );
    console.product.run(&["import", "draft", "telling.csv"]);
    assert!(console.organiser.get("/studies/draft").await.text(".warning").contains("only one side has markdown"));
    console.organiser.post("/studies", &[("name", "empty")]).await;
    let refused = console.organiser.post("/studies/empty/open", &[]).await;
    assert_eq!((refused.status, refused.text(".badge")), (422, "Draft".into()));
}

#[tokio::test]
async fn evaluators_links_can_be_made_revoked_and_replaced() {
    let mut console = Console::new(1).await;
    let page = console.post("/invitations", &[("count", "2")]).await;
    let (names, links) = (page.texts("td:first-child"), page.texts("code.link"));
    console.post("/invitations/revoke", &[("evaluator", &names[0])]).await;
    assert_eq!(console.stranger().get(&links[0]).await.status, 404);
    assert!(start(&console.server.url, &links[1]).await.1.has(VOTE_FORM));
    let new_link = console.post("/replace-link", &[]).await.text("a.link");
    assert_eq!(console.stranger().get(&console.link).await.status, 404);
    assert!(start(&console.server.url, &new_link).await.1.has(VOTE_FORM));
}
