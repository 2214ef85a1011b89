use super::sample::{VOTE_FORM, exported_votes, open_study, start};
use crate::browser::Browser;
use crate::product::Product;

#[tokio::test]
async fn a_post_from_another_site_is_refused() {
    let product = Product::new().await;
    let link = open_study(&product, 2, &[]);
    let server = product.serve();
    let (mut browser, ballot) = start(&server.url, &link).await;
    let ticket = ballot.attributes(&format!("{VOTE_FORM} [name=ticket]"), "value").remove(0);
    for (header, value) in [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "https://other.example"),
        ("origin", "null"),
    ] {
        let post =
            browser.client.post(browser.url(&format!("{link}/vote"))).form(&[("ticket", &*ticket), ("choice", "a")]);
        assert_eq!(browser.send(post.header(header, value)).await.status, 403, "{header}: {value}");
    }
    assert!(exported_votes(&product, &["choice"]).is_empty());
}

#[tokio::test]
async fn cookies_are_kept_from_scripts_and_under_https_from_plain_http() {
    let product = Product::new().await;
    let link = open_study(&product, 1, &[]);
    let server = product.start(&["serve", "--listen", "127.0.0.1:0", "--public-url", "https://study.example/"]);
    let browser = Browser::new(&server.url);
    let started =
        browser.client.post(browser.url(&format!("{link}/start"))).form(&[("language", "nb")]).send().await.unwrap();
    let cookie = started.headers()["set-cookie"].to_str().unwrap();
    assert!(["HttpOnly", "SameSite=Lax", "Secure", "Path=/s;"].iter().all(|part| cookie.contains(part)), "{cookie}");
    assert_eq!(product.run(&["open", "sample"]), format!("https://study.example{link}\n"));
}

/// How many of `attempts` new evaluators get in, each with the X-Forwarded-For given for it.
async fn admitted(site: &str, link: &str, attempts: u32, forwarded: impl Fn(u32) -> String) -> u32 {
    let browser = Browser::new(site);
    let mut admitted = 0;
    for attempt in 0..attempts {
        let post = browser.client.post(browser.url(&format!("{link}/start"))).form(&[("language", "nb")]);
        let status = post.header("x-forwarded-for", forwarded(attempt)).send().await.unwrap().status();
        assert!(matches!(status.as_u16(), 303 | 429));
        admitted += u32::from(status.is_redirection());
    }
    admitted
}

#[tokio::test]
async fn a_class_behind_one_address_gets_in_and_a_flood_does_not() {
    let product = Product::new().await;
    let link = open_study(&product, 1, &[]);
    let server = product.serve();
    let claimed = |attempt| format!("198.51.100.{}", attempt % 250);
    assert_eq!(admitted(&server.url, &link, 300, claimed).await, 300);
    assert!(admitted(&server.url, &link, 300, claimed).await < 250);
}

#[tokio::test]
async fn only_a_named_proxys_own_word_on_an_address_is_believed() {
    let product = Product::new().await;
    let link = open_study(&product, 1, &[]);
    let server = product.start(&[
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--trusted-proxy",
        "127.0.0.0/8",
        "--evaluators-per-address",
        "2",
    ]);
    assert_eq!(admitted(&server.url, &link, 6, |n| format!("198.51.100.{n}")).await, 6);
    assert_eq!(admitted(&server.url, &link, 6, |n| format!("198.51.100.{n}, 203.0.113.9")).await, 2);
    assert_eq!(admitted(&server.url, &link, 6, |n| format!("2001:db8::{n}")).await, 2);
}

#[tokio::test]
async fn the_organisers_words_stay_text() {
    let product = Product::new().await;
    let words = "</title><script>alert('\"')</script>";
    let flags = ["--title", "--instructions", "--contact", "--consent", "--content-warning"];
    let link = open_study(&product, 1, &flags.map(|flag| [flag, words]).concat());
    let server = product.serve();
    let welcome = Browser::new(&server.url).get(&link).await;
    assert!(!welcome.has("script") && welcome.text("title") == words);
    assert_eq!(welcome.text("main").matches(words).count(), flags.len());
    assert!(product.fail(&["settings", "sample", "--completion-url", "javascript:alert(1)"]).contains("https://"));
}
