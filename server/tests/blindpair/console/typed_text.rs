//! Markup, quotes and NUL stay text in every field of the console.

use super::Console;
use crate::browser::Page;

const TYPED: &str = "</textarea><x-in a=\"1\">'; -- &lt; \0 ø";

fn assert_text(page: &Page, source: &str) {
    assert!(page.status < 500, "{source}: {}", page.status);
    // axum refuses a malformed form in plain text, which no browser reads as markup.
    if page.headers["content-type"] == "text/plain; charset=utf-8" {
        return assert_eq!(page.headers["x-content-type-options"], "nosniff");
    }
    assert!(!page.has("x-in, [a]") && !page.html.contains('\0'), "{source}: {}", page.html);
}

/// Every page that the study's overview leads to.
async fn pages(console: &mut Console) -> Vec<Page> {
    let (mut paths, mut pages) = (vec!["/studies/sample".to_owned(), "/account".into(), "/sign-in".into()], Vec::new());
    while let Some(path) = paths.get(pages.len()) {
        let page = console.organiser.get(path).await;
        for link in page.attributes("a[href^='/studies']:not([download], [href*=export], [href*=report])", "href") {
            if !paths.contains(&link) {
                paths.push(link);
            }
        }
        pages.push(page);
    }
    pages
}

/// Posts each form that has typed fields, once for each field and once with all of them filled.
async fn fill_forms(console: &mut Console, page: &Page) -> usize {
    let mut filled = 0;
    for action in page.attributes("main form[method=post]", "action") {
        let form = format!("form[action='{action}']");
        let names = page.attributes(&format!("{form} :is(input:not([type=file]), textarea, select)[name]"), "name");
        let fields = Vec::from_iter(names.iter().map(|name| (name.as_str(), TYPED)));
        for fields in fields.chunks(1).chain(fields.chunks(usize::MAX)) {
            assert_text(&console.organiser.submit(page, &form, fields).await, &format!("{action} {fields:?}"));
        }
        filled += names.len();
    }
    filled
}

#[tokio::test]
async fn what_is_typed_or_uploaded_stays_text_on_every_page() {
    let mut console = Console::new(1).await;
    let (markup, shown) = (TYPED.replace('\0', "0"), TYPED.replace('\0', "\u{fffd}"));
    let row = |system: &str, kind| {
        serde_json::json!({"article_id": markup, "article": markup, "title": markup, "system": system, "kind": kind,
                           "summary": markup, "prompt": markup, "language": "nb", &markup: markup})
    };
    let table = format!("{}\n{}", row(&markup, "model"), row("kari", "human"));
    let preview = console.upload(&[("<x-in a='1'>.jsonl", table.as_bytes())]).await;
    assert_text(&preview, "the preview");
    let mut filled = fill_forms(&mut console, &preview).await;
    assert_eq!(console.organiser.post(preview.url.as_str(), &[("import", "on")]).await.status, 200);

    let link = console.add_writer(&format!("w {TYPED}"), "nn").await;
    let tasks = console.stranger().get(&link).await;
    let editor = console.stranger().post(&tasks.attributes(".articles a", "href")[0], &[("text", TYPED)]).await;
    assert_eq!(editor.text("textarea"), shown);
    let search = console.get("/corpus?q=%3Cx-in+a%3D%221%22%3E%00").await;
    console.post("/settings", &[("instructions", TYPED)]).await;
    assert_eq!(console.get("/settings").await.text("[name=instructions]"), shown);

    for page in pages(&mut console).await {
        filled += fill_forms(&mut console, &page).await;
    }
    assert!(filled > 40, "{filled}");
    for page in pages(&mut console).await.iter().chain([&tasks, &editor, &search]) {
        assert_text(page, page.url.as_str());
    }
}
