use super::*;
use crate::console::signed_in;

const RESULTS: &str = "/studies/s/results";

#[tokio::test]
async fn the_page_says_what_the_report_says_and_follows_new_votes() {
    let product = full_study().await;
    let server = product.serve();
    let mut browser = signed_in(&product, &server).await;
    assert_eq!(browser.get(RESULTS).await.text("[data-finding]"), report(&product)["finding"]);
    import(&product, "--votes", VOTE_COLUMNS, &["n1,e9,anna,alfa,a"]);
    let page = browser.get(RESULTS).await;
    assert!(page.text("[data-finding]").contains("97 comparisons"));

    let mut downloads = Vec::new();
    for part in page.attributes(".subtabs a", "href") {
        let page = browser.get(&part).await;
        assert_eq!(page.status, 200, "{part}");
        downloads.extend(page.attributes(".chart a, .results a.button", "href"));
    }
    assert_eq!(downloads.len(), 9);
    for link in downloads {
        let file = browser.get(&link).await;
        match link.split_once("/report/") {
            Some((_, format)) => assert_eq!(file.html, product.run(&["report", "s", "--format", format])),
            None => assert!(file.html.starts_with("<svg xmlns="), "{link}"),
        }
    }
    assert_eq!(browser.get(&format!("{RESULTS}/nothing")).await.status, 404);
    assert!(browser.get(&format!("{RESULTS}/stopping?difference=8")).await.html.contains("58.0% from 50%"));
}

#[tokio::test]
async fn forms_exclude_an_evaluator_and_choose_a_signature() {
    let product = full_study().await;
    import(&product, "--scores", "article_id,system,metric,value,signature", &["n1,alfa,judge,9,newer"]);
    let server = product.serve();
    let mut browser = signed_in(&product, &server).await;
    let page = browser.get(&format!("{RESULTS}/quality")).await;
    let page = browser.submit(&page, "td form:has([value=e2])", &[("excluded", "true")]).await;
    assert_eq!(page.text(".warning"), "The organiser excluded 1 evaluator, with 12 votes.");
    let page = browser.submit(&page, "td form:has([value=e2])", &[("excluded", "false")]).await;
    assert!(!page.has(".warning"));

    let page = browser.get(&format!("{RESULTS}/metrics")).await;
    let older = page.attributes(".signatures [type=radio]:not([checked])", "value").remove(0);
    browser.submit(&page, "form.signatures", &[("signature", &older)]).await;
    assert_eq!(named(&report(&product)["metrics"], "metric", "judge")["signature"], older);
}

#[tokio::test]
async fn a_disagreement_shows_the_article_both_texts_and_the_comments() {
    let product = study(2).await;
    let votes = ["n1,e1,alfa,anna,b,Klarere", "n1,e2,anna,alfa,a,", "n1,e3,bjørn,alfa,a,Et annet par"];
    import(&product, "--votes", &format!("{VOTE_COLUMNS},comment"), &votes);
    import(&product, "--scores", SCORE_COLUMNS, &["n1,anna,support,0.25,", "n1,alfa,support,0.75,"]);
    let server = product.serve();
    let page = signed_in(&product, &server).await.get(&format!("{RESULTS}/disagreements?metric=support")).await;
    assert_eq!(page.text(".disagreement details p"), "Dette er sak 1.");
    assert_eq!(page.texts(".sides .note"), ["anna · 2 votes · score 25.00", "alfa · 0 votes · score 75.00"]);
    assert!(page.text(".sides .prose").starts_with("anna om sak 1."));
    assert_eq!(page.texts(".comments li"), ["“Klarere” e1, with alfa as A"]);
}
