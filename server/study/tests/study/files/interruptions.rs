//! An import of several batches is all or nothing, wherever it stops.

use blindpair_study::corpus;

use super::*;

const ARTICLES: i64 = 50;

fn large() -> Vec<Entry> {
    (0..ARTICLES).map(|number| article(&number.to_string(), &format!("{number}{}", "x".repeat(100_000)))).collect()
}

#[tokio::test]
async fn an_import_that_stops_before_its_end_leaves_nothing() {
    let test = TestDatabase::new().await;
    drop(begin(&test.db, large()).await);
    corpus::finish_interrupted(&test.db).await.unwrap();
    assert!(count(&test, "import_batches").await > 1, "it might still be running");
    assert_eq!((count(&test, "studies").await, count(&test, "articles").await), (0, 0));

    execute(&test, "UPDATE imports SET touched_at = 0").await;
    corpus::finish_interrupted(&test.db).await.unwrap();
    assert_eq!((count(&test, "import_batches").await, count(&test, "imports").await), (0, 0));
}

#[tokio::test]
async fn a_problem_in_the_last_row_clears_what_was_staged() {
    let test = TestDatabase::new().await;
    let entries = large().into_iter().chain([article("0", "Another.")]).collect();
    assert_eq!(attempt(&test.db, entries, &ImportOptions::default()).await.problems.len(), 1);
    assert_eq!((count(&test, "import_batches").await, count(&test, "studies").await), (0, 0));
}

#[tokio::test]
async fn an_import_that_stops_after_it_was_accepted_is_completed() {
    let test = TestDatabase::new().await;
    let import = begin(&test.db, large()).await;
    // An index that only the last batch breaks.
    execute(&test, "CREATE UNIQUE INDEX obstacle ON votes (choice)").await;
    let mut import = import;
    import.add(findings(vec![Entry::Vote(vote("0", Choice::A)); 2])).await.unwrap();
    assert!(
        import
            .finish(Vec::new(), &ImportOptions::default())
            .await
            .unwrap_err()
            .to_string()
            .contains("The import is kept")
    );
    assert!((1..ARTICLES).contains(&count(&test, "articles").await));

    execute(&test, "DROP INDEX obstacle").await;
    tokio::try_join!(corpus::finish_interrupted(&test.db), corpus::finish_interrupted(&test.db)).unwrap();
    assert_eq!((count(&test, "articles").await, count(&test, "votes").await), (ARTICLES, 2));
}

#[tokio::test]
async fn of_two_imports_checked_at_once_only_one_is_accepted() {
    let test = TestDatabase::new().await;
    let late = begin(&test.db, vec![article("1", "Late.")]).await;
    import(&test.db, vec![article("1", "Early.")]).await;
    assert!(late.finish(Vec::new(), &ImportOptions::default()).await.unwrap_err().to_string().contains("try again"));
    assert_eq!(contents(&test.db).await.0[0].text, "Early.");
}
