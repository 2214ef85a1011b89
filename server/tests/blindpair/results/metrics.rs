use super::*;

#[tokio::test]
async fn both_sides_are_scored_against_the_same_other_references() {
    let product = study(3).await;
    import(&product, "--votes", VOTE_COLUMNS, &["n1,e1,anna,alfa,a", "n2,e1,alfa,anna,b", "n3,e1,alfa,anna,a"]);
    let scores = [
        // alfa's best reference is the summary that it is set against, so anna is rightly ahead.
        "n1,anna,rouge1,0.4,bjørn",
        "n1,alfa,rouge1,0.3,bjørn",
        "n1,alfa,rouge1,0.9,anna",
        // No other reference.
        "n2,anna,rouge1,1,anna",
        "n2,alfa,rouge1,0.5,anna",
        "n3,anna,rouge1,0.6,bjørn",
        "n3,alfa,rouge1,0.1,bjørn",
    ];
    import(&product, "--scores", SCORE_COLUMNS, &scores);
    let report = report(&product);
    let rouge = &report["metrics"][0];
    assert_eq!(figures(rouge, ["pairs_judged", "pairs_not_judged"]), [2.0, 1.0]);
    assert_eq!(figures(&rouge["agreement"], ["comparisons", "rate"]), [2.0, 0.5]);
    assert_eq!(rouge["disagreements"].as_array().unwrap().len(), 1);
    assert_eq!(rouge["disagreements"][0]["article_id"], "n3");
    assert_eq!(rouge["disagreements"][0]["people_chose"]["system"], "alfa");
    let mean =
        |system| figures(&named(&report["systems"], "system", system)["scores"]["rouge1"], ["mean", "summaries"]);
    assert_eq!([mean("alfa"), mean("anna")], [[0.5, 3.0], [0.5, 2.0]]);
    let baseline = |name: &str| figures(&report["baselines"][name]["agreement"], ["rate"])[0];
    assert_eq!(["coin", "longer_wins", "human_wins"].map(baseline), [0.5, 0.333333, 0.666667]);
}

#[tokio::test]
async fn a_metric_calls_ties_and_is_judged_for_each_criterion() {
    let product = study(4).await;
    let votes =
        ["n1,e1,anna,alfa,tie,", "n2,e1,anna,alfa,tie,", "n3,e1,anna,alfa,a,consistency", "n4,e1,anna,alfa,b,fluency"];
    import(&product, "--votes", &format!("{VOTE_COLUMNS},criterion"), &votes);
    let scores =
        [1, 2, 8, 9].into_iter().zip(1..).map(|(score, n)| format!("n{n},anna,judge,{score},\nn{n},alfa,judge,0,"));
    import(&product, "--scores", SCORE_COLUMNS, &Vec::from_iter(scores));
    let judge = &report(&product)["metrics"][0];
    // Without n2 the threshold is 1, which misses n2's own tie.
    assert_eq!(figures(judge, ["tie_threshold"]), [2.0]);
    assert_eq!(figures(&judge["agreement"], ["comparisons", "rate"]), [4.0, 0.5]);
    assert_eq!(figures(&judge["agreement_without_ties"], ["comparisons", "rate"]), [2.0, 0.5]);
    assert_eq!(["consistency", "fluency"].map(|name| figures(&judge["by_criterion"][name], ["rate"])), [[1.0], [0.0]]);
    assert!(judge["correlation"].is_null());
}

#[tokio::test]
async fn systems_known_only_from_votes_and_scores_are_ranked_and_correlated() {
    let product = Product::new().await;
    let votes = (1..=5).flat_map(|a| (1..a).map(move |b| format!("n1,e1,m{a},m{b},a")));
    import(&product, "--votes", VOTE_COLUMNS, &Vec::from_iter(votes));
    let scores = [1, 2, 3, 5, 4].into_iter().zip(1..).map(|(score, system)| format!("n1,m{system},judge,{score},"));
    import(&product, "--scores", SCORE_COLUMNS, &Vec::from_iter(scores));
    let report = report(&product);
    assert_eq!(report["systems"][0]["system"], "m5");
    assert_eq!(report["human_vs_model"]["comparisons"], 0);
    assert_eq!(figures(&report["metrics"][0]["correlation"], ["pearson", "spearman", "kendall"]), [0.9, 0.9, 0.8]);
}

#[tokio::test]
async fn an_empty_output_is_0_in_the_benchmark_and_left_out_beside_a_win_rate() {
    let product = Product::new().await;
    let outputs = [
        ("n1", "nb", "p1", "Tekst", 0.9, 0.2),
        ("n2", "nb", "p1", "", 0.0, 0.0),
        ("n1", "nb", "p2", "Tekst", 0.6, 0.05),
        ("n2", "nb", "p2", "Tekst", 0.4, 0.05),
        ("n1", "nn", "p1", "Tekst", 0.7, 0.15),
    ];
    let summaries =
        outputs.map(|(n, language, prompt, text, ..)| format!("{n},Sak {n},alfa,model,{text},{language},nb,{prompt}"));
    product.write(
        "s.csv",
        format!("article_id,article,system,kind,summary,language,article_language,prompt\n{}", summaries.join("\n")),
    );
    product.run(&["import", "s", "s.csv"]);
    let scores = outputs.iter().filter(|output| !output.3.is_empty()).map(|(n, language, prompt, _, bert, rouge)| {
        format!("{n},alfa,{language},{prompt},bertscore,{bert}\n{n},alfa,{language},{prompt},rougeLsum,{rouge}")
    });
    import(&product, "--scores", "article_id,system,language,prompt,metric,value", &Vec::from_iter(scores));
    let report = report(&product);
    let grid = report["benchmark"]["grid"].as_array().unwrap();
    let cells = grid.iter().map(|cell| (figures(&cell["scores"], ["bertscore"])[0], cell["best"] == true));
    assert_eq!(Vec::from_iter(cells), [(0.45, false), (0.5, true), (0.7, true)]);
    assert_eq!(figures(&report["benchmark"]["overall"]["alfa"], ["bertscore", "rougeLsum"]), [0.6, 0.1]);
    assert_eq!(figures(&report["systems"][0]["scores"]["bertscore"], ["mean", "summaries"]), [0.65, 4.0]);
}

#[tokio::test]
async fn a_prompt_tried_on_a_few_articles_is_not_the_best() {
    let product = Product::new().await;
    let outputs = [(1, "few", 0.9), (1, "all", 0.5), (2, "all", 0.5), (3, "all", 0.5)];
    let summaries = outputs.map(|(n, prompt, _)| format!("n{n},Sak {n},alfa,model,Tekst,{prompt}"));
    product.write("s.csv", format!("article_id,article,system,kind,summary,prompt\n{}", summaries.join("\n")));
    product.run(&["import", "s", "s.csv"]);
    let scores = outputs.map(|(n, prompt, score)| format!("n{n},alfa,{prompt},bertscore,{score}"));
    import(&product, "--scores", "article_id,system,prompt,metric,value", &scores);
    assert_eq!(named(&report(&product)["benchmark"]["grid"], "prompt", "all")["best"], true);
}

#[tokio::test]
async fn signatures_are_never_mixed_and_an_older_one_can_be_chosen() {
    let product = study(2).await;
    let columns = "article_id,system,metric,value,signature";
    import(&product, "--scores", columns, &["n1,alfa,judge,1,model:old", "n2,alfa,judge,2,model:old"]);
    import(&product, "--scores", columns, &["n1,alfa,judge,9,model:new"]);
    let mean = || figures(&named(&report(&product)["systems"], "system", "alfa")["scores"]["judge"], ["mean"]);
    assert_eq!(mean(), [9.0]);
    assert!(product.fail(&["signatures", "s", "--use", "judge", "model"]).contains("exactly one"));
    assert_eq!(
        product.run(&["signatures", "s", "--use", "judge", "old"]),
        "judge\tkept\tmodel:new\njudge\tshown\tmodel:old\n"
    );
    assert_eq!(mean(), [1.5]);
}
