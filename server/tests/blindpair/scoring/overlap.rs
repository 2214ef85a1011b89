use super::{any_article, exported, import, messages, values};
use crate::product::Product;

#[tokio::test]
async fn references_are_the_other_people_in_the_same_language() {
    let product = Product::new().await;
    let bokmål =
        [("a", "writer1", "ny hall får"), ("a", "writer2", "ny hall før"), ("a", "m", "ny"), ("a", "mute", " ")];
    import(&product, "nb", any_article, &bokmål);
    import(&product, "nn", any_article, &[("a", "writer3", "ny hall får")]);
    product.run(&["score", "s", "--metric", "rouge1"]);
    let expected = [
        ("a m writer1", 0.5),
        ("a m writer2", 0.5),
        ("a mute writer1", 0.0),
        ("a mute writer2", 0.0),
        ("a writer1 writer2", 2.0 / 3.0),
        ("a writer2 writer1", 2.0 / 3.0),
    ];
    assert_eq!(values(&product, "rouge1", ""), expected.map(|(key, value)| (key.to_owned(), value)).into());
}

#[tokio::test]
async fn a_second_run_computes_only_what_is_missing() {
    let product = Product::new().await;
    let ids: Vec<String> = (0..300).map(|number| format!("a{number}")).collect();
    let rows: Vec<_> = ids.iter().flat_map(|id| [(&**id, "writer1", "a new pool"), (id, "m", "a pool")]).collect();
    import(&product, "en", any_article, &rows);
    assert!(messages(&product, &["score", "s", "--metric", "rouge2"]).contains("scored 300 summaries"));
    assert!(messages(&product, &["score", "s", "--metric", "rouge"]).contains("scored 300 summaries"));
    assert!(messages(&product, &["score", "s", "--metric", "rougeL,rouge1"]).contains("nothing was missing"));
    import(&product, "en", any_article, &[("a7", "writer2", "no pool")]);
    assert!(messages(&product, &["score", "s", "--metric", "rouge"]).contains("scored 3 summaries"));
    assert_eq!(exported(&product).len(), 4 * 303);
}

#[tokio::test]
async fn the_signature_last_asked_for_is_the_one_shown() {
    let product = Product::new().await;
    import(&product, "nb", any_article, &[("a", "writer1", "får"), ("a", "m", "før")]);
    let shown = |options: &[&str]| {
        product.run(&[&["score", "s", "--metric", "rouge1"], options].concat());
        product.run(&["signatures", "s"]).lines().find(|line| line.contains("shown")).unwrap().to_owned()
    };
    assert!(shown(&[]).contains("words:unicode"));
    assert!(shown(&["--preset", "noreval"]).contains("words:ascii"));
    assert!(shown(&[]).contains("words:unicode"));
    assert_eq!(["ascii", "unicode"].map(|words| values(&product, "rouge1", words)["a m writer1"]), [1.0, 0.0]);
}

#[tokio::test]
async fn mistakes_get_a_message_that_says_what_to_do() {
    let product = Product::new().await;
    import(&product, "en", any_article, &[("a", "m", "a pool")]);
    assert!(product.fail(&["score", "s", "--metric", "meteor"]).contains("none of rouge, rouge1"));
    assert!(product.fail(&["score", "s", "--metric", "rouge:bert"]).contains("uses no model"));
    assert!(product.fail(&["score", "s", "--baseline", "1,1,1"]).contains("three fractions below 1"));
    assert!(messages(&product, &["score", "s", "--metric", "chrf"]).contains("The metric support needs none"));
}
