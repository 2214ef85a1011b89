use super::signed_in;
use crate::browser::Browser;
use crate::product::Product;

#[tokio::test]
async fn a_printed_link_signs_in_once() {
    let product = Product::new().await;
    let server = product.serve();
    let link = product.run(&["account", "link", "--public-url", &server.url]);
    let mut browser = Browser::new(&server.url);
    assert_eq!(browser.get("/studies").await.url.path(), "/sign-in");
    assert_eq!(browser.get(link.trim()).await.text("h1"), "Studies");
    assert_eq!(Browser::new(&server.url).get(link.trim()).await.status, 403);
}

#[tokio::test]
async fn signing_out_ends_the_session_on_the_server() {
    let product = Product::new().await;
    let server = product.serve();
    let mut browser = signed_in(&product, &server).await;
    let study = browser.post("/studies", &[("name", "Blåbær 2")]).await;
    assert_eq!(study.text("h1"), "Blåbær 2");
    let cookies = browser.cookies.clone();
    browser.post("/sign-out", &[]).await;
    browser.cookies = cookies;
    assert_eq!(browser.get(study.url.as_str()).await.url.path(), "/sign-in");
}
