use super::Console;
use crate::browser::{Browser, Page};

async fn open_tasks(browser: &mut Browser, link: &str) -> Vec<String> {
    browser.get(link).await.attributes(".articles a", "href")
}

async fn hand_in(browser: &mut Browser, task: &str, text: &str) -> Page {
    browser.post(task, &[("text", text), ("hand_in", "on")]).await
}

#[tokio::test]
async fn a_draft_is_kept_and_seen_by_its_writer_alone() {
    let mut console = Console::new(2).await;
    let (first, second) = (console.add_writer("writer1", "nb").await, console.add_writer("writer2", "nb").await);
    let mut browser = console.stranger();
    let task = open_tasks(&mut browser, &first).await.remove(1);
    browser.post(&task, &[("text", "• Mitt utkast")]).await;
    assert_eq!(open_tasks(&mut browser, &first).await[0], task, "drafts come first");
    assert_eq!(browser.get(&task).await.text("textarea"), "• Mitt utkast");
    assert_eq!(console.summaries(&[]).len(), 4);
    hand_in(&mut browser, &task, "• Mitt ferdige").await;
    for task in open_tasks(&mut browser, &second).await {
        let page = browser.get(&task).await;
        assert!(!["Mitt", "utmerket", "middels"].iter().any(|word| page.html.contains(word)), "{}", page.html);
    }
}

#[tokio::test]
async fn the_limit_is_700_characters_and_a_text_handed_in_is_final() {
    let mut console = Console::new(1).await;
    let link = console.add_writer("writer1", "Bokmål").await;
    let mut browser = console.stranger();
    let task = open_tasks(&mut browser, &link).await.remove(0);
    // A line break is one character, and so is a decomposed å.
    let full = format!("{}\r\n{}", "a\u{30a}".repeat(350), "ø".repeat(349));
    assert_eq!(hand_in(&mut browser, &task, " - ").await.status, 422);
    assert!(hand_in(&mut browser, &task, &format!("{full}.")).await.text(".problem").contains("701 characters"));
    assert_eq!(browser.get(&task).await.text("#count"), "701");
    assert!(hand_in(&mut browser, &task, &full).await.text(".lead").contains("handed in 1 text"));
    assert_eq!(hand_in(&mut browser, &task, "Noe annet.").await.status, 404);
    let stored = format!("{}\n{}", "å".repeat(350), "ø".repeat(349));
    assert_eq!(console.summaries(&["system", "kind", "language", "summary"])[2], ["writer1", "human", "nb", &stored]);
}

#[tokio::test]
async fn another_writer_translates_once_their_own_summary_is_in() {
    let mut console = Console::new(1).await;
    let first = console.add_writer("writer1", "nb").await;
    let mut browser = console.stranger();
    let task = open_tasks(&mut browser, &first).await.remove(0);
    hand_in(&mut browser, &task, "Ikke noe nytt.").await;
    assert_eq!(console.post("/translations", &[]).await.status, 422, "nobody translates their own");

    let second = console.add_writer("writer2", "nn").await;
    console.post("/translations", &[]).await;
    let [own] = open_tasks(&mut browser, &second).await.try_into().unwrap();
    hand_in(&mut browser, &own, "Eg såg ingenting.").await;
    console.post("/translations", &[]).await;
    for (link, translations) in [(&second, 2), (&first, 1)] {
        let tasks = open_tasks(&mut browser, link).await;
        assert_eq!(tasks.len(), translations);
        for task in tasks {
            let source = browser.get(&task).await.text(".editor .prose");
            hand_in(&mut browser, &task, &format!("Omsett: {source}")).await;
        }
    }
    let expected = [
        ["writer1", "nb", "Ikke noe nytt."],
        ["writer1", "nn", "Omsett: Ikke noe nytt."],
        ["writer2", "nb", "Omsett: Eg såg ingenting."],
        ["writer2", "nn", "Eg såg ingenting."],
    ];
    assert_eq!(console.summaries(&["system", "language", "summary"])[3..], expected);
    let page = console.get("/writers").await;
    assert_eq!(page.texts("td.number"), ["1 of 1", "1 of 1", "1 of 1", "2 of 2"]);
    assert!(!page.has("[action$=translations]"));
}

#[tokio::test]
async fn a_link_can_be_replaced_and_revoked() {
    let mut console = Console::new(1).await;
    assert_eq!(console.post("/writers", &[("name", "maskin"), ("language", "nb")]).await.status, 422);
    let old = console.add_writer("writer1", "nb").await;
    let page = console.get("/writers").await;
    let new = console.organiser.submit(&page, "[action$=link]", &[]).await.text("code.link");
    assert_eq!(console.stranger().get(&old).await.status, 404);
    assert_eq!(console.stranger().get(&new).await.status, 200);
    console.organiser.submit(&page, "[action$=revoke]", &[]).await;
    assert_eq!(console.stranger().get(&new).await.status, 404);
}
