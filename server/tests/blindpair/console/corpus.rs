use std::time::Duration;

use super::Console;
use crate::browser::Page;
use crate::voting::sample::{VOTE_FORM, exported_votes, start};

const MORE: &str = "article_id,article,system,kind,summary,language
b1,Ordføreren på SØRØYA åpnet svømmehallen.,kari,human,Hallen er åpen. Alle kom.,nb
b2,Міська рада Києва ухвалила бюджет.,kari,human,Бюджет ухвалено.,uk
b3,Bussen er innstilt.,kari,human,Ingen buss går i dag.,nb
b3,Bussen er innstilt.,ola,human,Bussen står i 45 dager.,nb
b1,Ordføreren på SØRØYA åpnet svømmehallen.,tom,model,,nb
";

async fn with_more() -> Console {
    let console = Console::new(1).await;
    console.product.write("more.csv", MORE);
    console.product.run(&["import", "sample", "more.csv"]);
    console
}

/// A page of a large study, once its background work has caught up.
async fn settled(console: &mut Console, below: &str) -> Page {
    for _ in 0..600 {
        let page = console.get(below).await;
        if !page.has("leptos-island") {
            return page;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("{below} never settled");
}

#[tokio::test]
async fn search_finds_parts_of_words_in_any_case_and_script() {
    let mut console = with_more().await;
    for (query, found) in [
        ("sørøy", &["b1"][..]),
        ("hallen ordfører", &["b1"]),
        ("a\u{30a}pnet", &["b1"]),
        ("КИЄВ", &["b2"]),
        ("dager", &["b3"]),
        ("b2", &["b2"]),
        ("er", &["b1", "b3"]),
        ("hallen bussen", &[]),
        ("%25", &["b1", "b2", "b3", "n0"]),
    ] {
        assert_eq!(console.get(&format!("/corpus?q={query}")).await.texts(".articles a"), found, "{query}");
    }
    assert_eq!(console.get("/corpus?q=sørøy").await.texts("mark"), ["SØRØYA"]);
}

#[tokio::test]
async fn a_large_study_is_paged_and_follows_new_texts() {
    let mut console = Console::new(700).await;
    assert_eq!(console.get("/corpus?page=28").await.texts(".articles a").len(), 25);
    assert!(!console.get("/corpus?page=29").await.has(".articles a"));
    assert_eq!(settled(&mut console, "/corpus?q=699").await.texts(".articles a"), ["n699"]);
    assert_eq!(settled(&mut console, "/statistics").await.texts("tbody th"), ["skribent", "maskin"]);
    console.product.write("more.csv", MORE);
    console.product.run(&["import", "sample", "more.csv"]);
    assert_eq!(settled(&mut console, "/corpus?q=бюджет").await.texts(".articles a"), ["b2"]);
    assert_eq!(settled(&mut console, "/statistics").await.texts("tbody th").len(), 5);
}

#[tokio::test]
async fn statistics_count_each_writer_and_language_without_empty_outputs() {
    let page = with_more().await.get("/statistics").await;
    assert_eq!(page.texts("tbody th"), ["kari", "kari", "ola", "skribent", "maskin"]);
    assert_eq!(page.texts("tbody tr:first-child td"), ["nb", "2", "3", "10", "1.5", "5.0", "23.0"]);
    assert!(page.texts("svg text").contains(&"median 2".into()));
}

#[tokio::test]
async fn an_article_shows_its_summaries_with_scores_and_flags() {
    let mut console = with_more().await;
    console.product.write("scores.csv", "article_id,system,metric,value\nb3,ola,quality,0.25\n");
    console.product.run(&["import", "sample", "--scores", "scores.csv"]);
    let path = console.get("/corpus?q=b3").await.attributes(".articles a", "href").remove(0);
    let page = console.organiser.get(&path).await;
    assert_eq!(page.texts(".summary h3"), ["kari", "ola"]);
    assert_eq!(page.texts(".summary .inline.muted"), ["", "quality 0.250"]);
    assert_eq!(page.texts(".summary .flag"), ["Number not in article"]);
}

#[tokio::test]
async fn a_withheld_summary_goes_on_no_ballot_and_keeps_its_votes() {
    let mut console = Console::new(1).await;
    let (mut evaluator, ballot) = start(&console.server.url, &console.link).await;
    evaluator.submit(&ballot, VOTE_FORM, &[("choice", "a")]).await;
    let path = console.get("/corpus").await.attributes(".articles a", "href").remove(0);
    let (page, form) = (console.organiser.get(&path).await, ".summary:last-child form");
    let page = console.organiser.submit(&page, form, &[]).await;
    assert_eq!(page.texts(".flag"), ["Withheld"]);
    assert!(page.text(".summary:last-child .muted").contains("1 vote"));
    assert!(!start(&console.server.url, &console.link).await.1.has(VOTE_FORM));
    assert!(console.product.run(&["report", "sample"]).contains("Withheld from voting: 1 summary"));
    assert_eq!(exported_votes(&console.product, &["choice"]), [["a"]]);
    console.organiser.submit(&page, form, &[]).await;
    assert!(start(&console.server.url, &console.link).await.1.has(VOTE_FORM));
}

#[tokio::test]
async fn a_system_can_be_withheld_and_its_kind_changed() {
    let mut console = Console::new(2).await;
    let page = console.get("/systems").await;
    let page = console.organiser.submit(&page, "tr:last-child form:has([name=withheld])", &[]).await;
    assert!(!start(&console.server.url, &console.link).await.1.has(VOTE_FORM));
    console.organiser.submit(&page, "tr:last-child form:has([name=kind])", &[]).await;
    assert_eq!(console.summaries(&["kind"]), [["human"]; 4]);
}
