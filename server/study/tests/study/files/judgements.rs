use super::*;

pub fn score(signature: &str, reference: &str, value: f64) -> Entry {
    Entry::Score(ScoreRow {
        article_id: "1".into(),
        system: "t5".into(),
        metric: "bleu".into(),
        value,
        prompt: String::new(),
        language: String::new(),
        signature: signature.into(),
        reference: reference.into(),
    })
}

#[tokio::test]
async fn rows_that_are_alike_all_count_but_a_file_counts_once() {
    let test = TestDatabase::new().await;
    let alike = |count| vec![Entry::Vote(vote("1", Choice::A)); count];
    let mut twice = begin(&test.db, alike(2)).await;
    twice.add(findings(alike(2))).await.unwrap();
    assert_eq!(twice.finish(Vec::new(), &ImportOptions::default()).await.unwrap().added.votes, 2);
    assert_eq!(import(&test.db, alike(2)).await.added.votes, 0);
    assert_eq!(import(&test.db, alike(3)).await.added.votes, 1);
    assert_eq!(contents(&test.db).await.1.len(), 3);
}

#[tokio::test]
async fn votes_and_scores_find_their_summaries_in_either_order() {
    let prompted = SummaryEntry { prompt: "Kort: {{article}}".into(), ..draft("1", "t5", "nn") };
    let texts = vec![
        article("1", "Sak."),
        summary("1", "writer", "nb"),
        summary("1", "writer", "nn"),
        Entry::Summary(prompted),
    ];
    let files = [texts, vec![Entry::Vote(vote("1", Choice::B)), score("v1", "", 0.5)]];
    for order in [[0, 1, 1], [1, 0, 1]] {
        let test = TestDatabase::new().await;
        for file in order {
            import(&test.db, files[file].clone()).await;
        }
        let (_, votes, scores) = contents(&test.db).await;
        let linked = VoteRow {
            prompts: [String::new(), "Kort: {{article}}".into()],
            language: "nn".into(),
            ..vote("1", Choice::B)
        };
        assert_eq!(votes, [linked]);
        assert_eq!(
            Vec::from_iter(scores.iter().map(|s| (s.prompt.as_str(), s.language.as_str()))),
            [("Kort: {{article}}", "nn")]
        );
        assert_eq!(count(&test, "votes WHERE summary_a IS NOT NULL AND summary_b IS NOT NULL").await, 1);
    }
}

#[tokio::test]
async fn the_newest_signature_is_exported_last_and_stays_newest() {
    let test = TestDatabase::new().await;
    for signature in ["z", "a", "z"] {
        import(&test.db, vec![score(signature, "", 0.5)]).await;
    }
    assert_eq!(Vec::from_iter(contents(&test.db).await.2.into_iter().map(|score| score.signature)), ["z", "a"]);
}

#[tokio::test]
async fn a_score_is_never_replaced_and_the_best_over_references_is_known() {
    let test = TestDatabase::new().await;
    import(&test.db, vec![score("v1", "kari", 0.25), score("v1", "ola", 0.5)]).await;
    assert_eq!(import(&test.db, vec![score("v1", "", 0.5)]).await.added.scores, 0);
    let refusal = attempt(&test.db, vec![score("v1", "ola", 0.75)], &ImportOptions::default()).await.refusal().unwrap();
    assert!(refusal.starts_with("f, row 1: \"t5\" already has the bleu 0.5"), "{refusal}");
}
