use blindpair_study::backup::{backup, restore};
use blindpair_study::design;

use super::judgements::score;
use super::*;

async fn filled() -> TestDatabase {
    let test = TestDatabase::new().await;
    let mut entries = vec![
        article("1", "Blåbær \"ґанок\"\n"),
        summary("1", "writer", "nb"),
        summary("1", "t5", "nb"),
        score("v1", "", 0.1 + 0.2),
    ];
    // Whole statements of NULLs, and then of numbers.
    let seconds = [None; 20].into_iter().chain([Some(3.0); 20]);
    entries.extend(seconds.map(|seconds| Entry::Vote(VoteRow { seconds, ..vote("1", Choice::A) })));
    import(&test.db, entries).await;
    design::open(&test.db, &Study::named(&test.db, "study").await.unwrap()).await.unwrap();
    test
}

async fn backup_of(db: &Db) -> String {
    let mut file = Vec::new();
    backup(db, &mut file).await.unwrap();
    String::from_utf8(file).unwrap()
}

/// With the suite on PostgreSQL, this goes from there to SQLite and back.
#[tokio::test]
async fn every_row_survives_a_trip_through_sqlite() {
    let (first, last) = (filled().await, TestDatabase::new().await);
    let between = Db::open(&format!("sqlite://{}", first.folder.path().join("between.db").display())).await.unwrap();
    let original = backup_of(&first.db).await;
    restore(&between, original.as_bytes()).await.unwrap();
    restore(&last.db, backup_of(&between).await.as_bytes()).await.unwrap();
    assert_eq!(contents(&last.db).await, contents(&first.db).await);
    let rows = |file: &str| {
        std::collections::BTreeSet::from_iter(file.lines().filter(|line| !line.contains("sha256")).map(String::from))
    };
    assert_eq!(rows(&backup_of(&last.db).await), rows(&original));
    assert_eq!(count(&last, "pairs").await, 1);
}

#[tokio::test]
async fn a_faulty_backup_restores_nothing() {
    let (source, target) = (filled().await, TestDatabase::new().await);
    let file = backup_of(&source.db).await;
    for (faulty, cause) in [
        (file[..file.trim_end().rfind('\n').unwrap()].to_owned(), "cut off"),
        (file.replace("Blåbær", "Bringebær"), "has been changed"),
        (file.replace("\"blindpair_backup\":", "\"blindpair_backup\":99"), "newer Blindpair"),
        (file.replace("\"table\":\"votes\"", "\"table\":\"votes; --\""), "damaged at line"),
        ("article_id,article".into(), "not a Blindpair backup"),
    ] {
        let error = restore(&target.db, faulty.as_bytes()).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(count(&target, "studies").await, 0);
    }
    assert!(restore(&source.db, file.as_bytes()).await.unwrap_err().to_string().contains("has studies"));
    assert_eq!(count(&source, "votes").await, 40);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_during_writes_is_of_one_moment() {
    let source = filled().await;
    let db = source.db.clone();
    // Each vote brings its article and evaluator, whose tables are written before the votes are.
    let writer = tokio::spawn(async move {
        for number in 2.. {
            let vote = VoteRow { evaluator: number.to_string(), ..vote(&number.to_string(), Choice::B) };
            import(&db, vec![Entry::Vote(vote)]).await;
        }
    });
    let mut files = Vec::new();
    while files.len() < 4 || count(&source, "votes").await < 44 {
        files.push(backup_of(&source.db).await);
    }
    writer.abort();
    for file in files.iter().rev().take(4) {
        let target = TestDatabase::new().await;
        restore(&target.db, file.as_bytes()).await.unwrap();
        assert_eq!(count(&target, "votes").await - 39, count(&target, "evaluators").await);
    }
}
