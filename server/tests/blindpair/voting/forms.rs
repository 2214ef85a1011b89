//! A whole study without scripts.

use blindpair_islands::ballot::{OUTCOME_HEADER, SHOWING_HEADER};
use blindpair_study::{Study, voting};

use super::sample::{VOTE_FORM, exported_votes, human_side, open_study, start};
use crate::browser::Browser;
use crate::product::Product;

#[tokio::test]
async fn votes_for_the_human_side_are_tallied_as_such_whichever_side_it_was_on() {
    let product = Product::new().await;
    let link = open_study(&product, 30, &[]);
    let server = product.serve();
    let (mut browser, mut page) = start(&server.url, &link).await;
    assert!(page.text("[data-article]").contains("<i>&</i>"));
    while page.has(VOTE_FORM) {
        assert_eq!(browser.get(&link).await.texts("[data-side]"), page.texts("[data-side]"));
        let choice = [("choice", human_side(&page))];
        browser.submit(&page, VOTE_FORM, &choice).await;
        page = browser.submit(&page, VOTE_FORM, &choice).await;
    }
    assert!(page.text("main").contains("Votes saved: 30."));

    let votes = exported_votes(&product, &["winner", "choice"]);
    assert!(votes.len() == 30 && votes.iter().all(|vote| vote[0] == "skribent"));
    assert!(["a", "b"].iter().all(|side| votes.iter().any(|vote| vote[1] == *side)));
    let report: serde_json::Value =
        serde_json::from_str(&product.run(&["report", "sample", "--format", "json"])).unwrap();
    assert_eq!(
        ["human_wins", "ties", "model_wins"].map(|key| report["human_vs_model"][key].as_u64()),
        [30, 0, 0].map(Some)
    );
}

#[tokio::test]
async fn a_stepwise_ballot_asks_on_until_a_criterion_decides() {
    let product = Product::new().await;
    let link = open_study(&product, 3, &["--mode", "stepwise"]);
    let server = product.serve();
    let (mut browser, mut page) = start(&server.url, &link).await;
    for (n, answers) in [&["a"][..], &["tie", "b"], &["tie", "tie", "tie"]].iter().enumerate() {
        let mut comment = format!("</textarea> nr. {n}");
        for (choice, criterion) in answers.iter().zip(["relevance", "consistency", "fluency"]) {
            assert_eq!(page.attributes("[data-step]:not([disabled]) [name=criterion]", "value"), [criterion]);
            page = browser
                .submit(&page, VOTE_FORM, &[("choice", choice), ("criterion", criterion), ("comment", &comment)])
                .await;
            comment = page.texts("textarea").pop().unwrap_or_default();
        }
    }
    let mut votes = exported_votes(&product, &["comment", "choice", "criterion"]);
    votes.sort();
    let expected = [
        ["</textarea> nr. 0", "a", "relevance"],
        ["</textarea> nr. 1", "b", "consistency"],
        ["</textarea> nr. 2", "tie", ""],
    ];
    assert_eq!(votes, expected);
}

#[tokio::test]
async fn looking_at_the_link_makes_no_evaluator() {
    let product = Product::new().await;
    let link = open_study(&product, 1, &["--votes-per-pair", "1"]);
    let server = product.serve();
    let mut crawler = Browser::new(&server.url);
    for page in ["", "?participant=abc", "/ballot", "/start", "/about"] {
        assert!(!crawler.get(&format!("{link}{page}")).await.has(VOTE_FORM));
    }
    assert!(crawler.cookies.is_empty());
    assert!(start(&server.url, &link).await.1.has(VOTE_FORM));
}

#[tokio::test]
async fn an_evaluator_resumes_on_another_device_and_withdraws_there() {
    let product = Product::new().await;
    let link = open_study(&product, 3, &[]);
    let server = product.serve();
    let (mut phone, first) = start(&server.url, &link).await;
    let second = phone.submit(&first, VOTE_FORM, &[("choice", "both_bad")]).await;
    let personal_link = phone.get(&format!("{link}/about")).await.text("[data-resume]");

    let mut laptop = Browser::new(&server.url);
    assert_eq!(laptop.get(&personal_link).await.texts("[data-side]"), second.texts("[data-side]"));
    assert_eq!(exported_votes(&product, &["choice"]), [["both_bad"]]);
    let about = laptop.get(&format!("{link}/about")).await;
    assert!(laptop.submit(&about, "form[data-withdraw]", &[]).await.text("main").contains("votes are deleted"));
    assert!(exported_votes(&product, &["choice"]).is_empty());

    let refused = phone.submit(&second, VOTE_FORM, &[("choice", "a")]).await;
    assert!(refused.status == 403 && refused.text("main").contains("not saved"));
}

#[tokio::test]
async fn a_recruited_evaluator_is_named_by_the_link_and_sent_back_at_the_end() {
    let product = Product::new().await;
    let back = "https://panel.example/complete?cc=C0FFEE";
    let link = open_study(
        &product,
        5,
        &["--pairs-per-evaluator", "1", "--completion-code", "C0FFEE", "--completion-url", back],
    );
    let server = product.serve();
    let (mut browser, ballot) = start(&server.url, &format!("{link}?PROLIFIC_PID=5f3c9a1b7d2e&STUDY_ID=1")).await;
    assert!(!ballot.html.contains("C0FFEE"));
    let thanks = browser.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await;
    assert_eq!(thanks.text("[data-completion-code]"), "C0FFEE");
    assert_eq!(thanks.headers["refresh"], format!("0; url={back}"));
    assert!(!browser.get(&link).await.headers.contains_key("refresh"));
    assert_eq!(exported_votes(&product, &["evaluator"]), [["participant-5f3c9a1b7d2e"]]);
    assert_eq!(browser.get(&format!("{link}?participant=me@example.org")).await.status, 400);
}

#[tokio::test]
async fn the_browser_picks_the_language_and_the_switch_overrides_it() {
    let product = Product::new().await;
    let link = open_study(&product, 1, &[]);
    let server = product.serve();
    let mut browser = Browser::new(&server.url);
    for (accepted, language) in
        [("de, uk;q=0.5, en;q=0.4", "uk"), ("no-NO", "nb"), ("en;q=0.1, nn", "nn"), ("fr", "en")]
    {
        let page = browser.send(browser.client.get(browser.url(&link)).header("accept-language", accepted)).await;
        assert_eq!(page.attributes("html", "lang"), [language]);
    }
    let welcome = browser.get(&format!("{link}?lang=uk")).await;
    let ballot = browser.submit(&welcome, "form[data-start]", &[]).await;
    assert_eq!(ballot.attributes("html, [data-article], [data-side]", "lang"), ["uk", "nb", "nb", "nb"]);
}

#[tokio::test]
async fn a_vote_after_closing_is_said_to_be_unsaved() {
    let product = Product::new().await;
    let link = open_study(&product, 2, &[]);
    let server = product.serve();
    let (mut browser, ballot) = start(&server.url, &link).await;
    product.run(&["close", "sample"]);
    let said = browser.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await.text("main");
    assert!(said.contains("not saved") && said.contains("closed"), "{said}");
    assert!(!Browser::new(&server.url).get(&link).await.has("form[data-start]"));
}

#[tokio::test]
async fn a_replaced_link_is_final_and_its_evaluators_go_on_at_the_new_one() {
    let product = Product::new().await;
    let link = open_study(&product, 3, &[]);
    let server = product.serve();
    let (mut browser, first) = start(&server.url, &link).await;
    let second = browser.submit(&first, VOTE_FORM, &[("choice", "a")]).await;
    let new_link = product.run(&["open", "sample", "--new-link"]);

    let island = browser.client.get(browser.url(&format!("{link}/ballot"))).header(SHOWING_HEADER, "none");
    assert_eq!(browser.send(island).await.headers[OUTCOME_HEADER], "refused");
    assert_eq!(browser.get(new_link.trim()).await.texts("[data-side]"), second.texts("[data-side]"));
}

#[tokio::test]
async fn the_button_of_an_old_preview_deletes_no_real_vote() {
    let product = Product::new().await;
    let link = open_study(&product, 2, &[]);
    let server = product.serve();
    let study = Study::named(&product.database.db, "sample").await.unwrap();
    let old_tab = Browser::new(&server.url).get(&voting::preview(&product.database.db, &study).await.unwrap()).await;
    let (mut browser, ballot) = start(&server.url, &link).await;
    browser.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await;
    browser.submit(&old_tab, "form.preview", &[]).await;
    assert_eq!(exported_votes(&product, &["choice"]), [["a"]]);
}
