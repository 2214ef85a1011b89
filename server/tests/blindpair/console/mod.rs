mod accounts;

use blindpair_study::accounts::operator_link;

use crate::browser::Browser;
use crate::product::{Product, Server};

/// A browser signed in as whoever runs the server, who sees the studies made from the command line.
pub async fn signed_in(product: &Product, server: &Server) -> Browser {
    let mut browser = Browser::new(&server.url);
    let page = browser.get(&operator_link(&product.database.db).await.unwrap()).await;
    assert_eq!(page.url.path(), "/studies");
    browser
}
