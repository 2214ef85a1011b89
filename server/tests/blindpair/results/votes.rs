use serde_json::json;

use super::*;

const TALLY: [&str; 5] = ["comparisons", "human_wins", "ties", "model_wins", "win_rate"];

async fn small_study() -> Product {
    let product = study(4).await;
    let votes = [
        "n1,e1,anna,alfa,a,relevance,,cut_off,,,10,",
        "n2,e1,alfa,anna,b,fluency,cut_off too_long,,,,20,Stopper brått",
        "n3,e1,alfa,anna,a,relevance,,,,,60,",
        "n1,e2,alfa,anna,b,,,,,,,",
        "n2,e2,beta,bjørn,both_bad,,,,,,,",
        "n3,e2,alfa,beta,a,,,,,,,",
        "n4,e2,anna,alfa,b,,cut_off,,failed,,,En kontroll",
        "n1,e3,anna,alfa,b,,cut_off,,,true,,Utelatt",
    ];
    let columns = format!("{VOTE_COLUMNS},criterion,faults_a,faults_b,check,excluded,seconds,comment");
    import(&product, "--votes", &columns, &votes);
    product
}

#[tokio::test]
async fn a_win_goes_to_the_system_on_the_chosen_side() {
    let report = report(&small_study().await);
    assert_eq!(figures(&report["human_vs_model"], TALLY), [5.0, 3.0, 1.0, 1.0, 0.7]);
    assert_eq!(figures(named(&report["by_model"], "name", "alfa"), TALLY), [4.0, 3.0, 0.0, 1.0, 0.75]);
    assert_eq!(figures(named(&report["by_writer"], "name", "bjørn"), TALLY), [1.0, 0.0, 1.0, 0.0, 0.5]);
    assert_eq!(figures(named(&report["by_criterion"], "name", "relevance"), TALLY), [2.0, 1.0, 0.0, 1.0, 0.5]);
    let [alfa, beta] = ["alfa", "beta"].map(|name| named(&report["systems"], "system", name));
    assert_eq!(figures(alfa, ["comparisons", "wins", "ties", "losses", "empty_outputs"]), [5.0, 2.0, 0.0, 3.0, 0.0]);
    assert_eq!(
        figures(beta, ["comparisons", "ties", "both_bad", "losses", "empty_outputs"]),
        [2.0, 1.0, 1.0, 1.0, 1.0]
    );
    assert_eq!(figures(named(&report["head_to_head"], "opponent", "alfa"), ["wins", "losses"]), [3.0, 1.0]);
    assert_eq!(report["human_vs_model"]["does_not_cover"], "other evaluators or other articles");
}

#[tokio::test]
async fn checks_and_excluded_evaluators_count_for_nothing_but_their_own_row() {
    let report = report(&small_study().await);
    let counts = figures(&report["counts"], ["votes", "evaluators", "attention_checks", "excluded_votes", "comments"]);
    assert_eq!(counts, [6.0, 2.0, 1.0, 1.0, 1.0]);
    assert_eq!(named(&report["systems"], "system", "alfa")["faults"], json!({"cut_off": 2, "too_long": 1}));
    assert_eq!(named(&report["systems"], "system", "anna")["faults"], json!({}));
    assert_eq!(report["comments"][0]["comment"], "Stopper brått");

    let quality = &report["quality"];
    assert_eq!(figures(&quality["side_a"], ["comparisons", "rate"]), [6.0, 0.583333]);
    assert_eq!(figures(&quality["longer"], ["comparisons", "rate"]), [6.0, 0.416667]);
    let evaluator = |name| named(&quality["evaluators"], "evaluator", name);
    assert_eq!(
        figures(evaluator("e1"), ["votes", "median_seconds", "shared_votes", "agreement"]),
        [3.0, 20.0, 1.0, 1.0]
    );
    assert_eq!(figures(evaluator("e2"), ["votes", "checks", "checks_passed"]), [3.0, 1.0, 0.0]);
    assert_eq!(figures(evaluator("e3"), ["votes", "agreement"]), [1.0, 0.0]);
}

#[tokio::test]
async fn an_exclusion_is_stated_and_can_be_undone() {
    let product = full_study().await;
    let before = report(&product);
    assert!(product.fail(&["exclude", "s", "e1", "nobody"]).contains("no evaluator \"nobody\""));
    assert_eq!(report(&product), before);

    product.run(&["exclude", "s", "e1", "e2"]);
    let without = report(&product);
    assert_eq!(without["human_vs_model"]["comparisons"], 72);
    assert!(without["methods"].as_str().unwrap().contains("excluded 2 evaluators, with 24 votes"));
    product.run(&["include", "s", "e1", "e2"]);
    assert_eq!(report(&product), before);
}

#[tokio::test]
async fn exports_give_the_same_figures_in_another_database_and_order() {
    let (first, second) = (full_study().await, Product::new().await);
    first.run(&["exclude", "s", "e3"]);
    for (table, option) in
        [(&["summaries"][..], None), (&["votes"], Some("--votes")), (&["scores", "--per-reference"], Some("--scores"))]
    {
        let exported = first.run(&[&["export", "s"], table, &["--format", "jsonl"]].concat());
        second.write("table.jsonl", Vec::from_iter(exported.lines().rev()).join("\n"));
        second.run(&[&["import", "s"], option.as_slice(), &["table.jsonl"]].concat());
    }
    assert_eq!(report(&first), report(&second));
}

#[tokio::test]
async fn a_vote_between_two_long_prompts_counts() {
    let product = Product::new().await;
    let prompt = || String::from_iter((0..1900).map(|_| char::from(rand::random_range(b'a'..=b'z'))));
    let votes = [format!("n1,e1,alfa,beta,a,{},{}", prompt(), prompt()), "n2,e1,alfa,beta,a,kort,kort".into()];
    import(&product, "--votes", &format!("{VOTE_COLUMNS},prompt_a,prompt_b"), &votes);
    assert_eq!(report(&product)["systems"][0]["wins"], 2);
}

#[tokio::test]
async fn a_system_for_every_summary_is_too_many_to_rank() {
    let product = Product::new().await;
    import(&product, "--votes", VOTE_COLUMNS, &Vec::from_iter((0..501).map(|n| format!("n{n},e1,a{n},b{n},a"))));
    assert!(product.run(&["report", "s"]).contains("More than 1,000 systems have votes"));
}

#[tokio::test]
async fn simulated_votes_are_called_so_in_every_format() {
    let product = study(3).await;
    import(&product, "--votes", &format!("{VOTE_COLUMNS},simulated"), &["n1,e1,anna,alfa,a,true"]);
    for format in ["text", "json", "html", "latex"] {
        assert!(product.run(&["report", "s", "--format", format]).contains("These votes are simulated"), "{format}");
    }
}

#[tokio::test]
async fn a_clear_preference_is_settled_only_once_five_have_voted() {
    let product = study(30).await;
    let votes = |evaluator| Vec::from_iter((1..=30).map(|n| format!("n{n},e{evaluator},anna,alfa,a")));
    import(&product, "--votes", VOTE_COLUMNS, &votes(1));
    let alone = report(&product);
    assert!(alone["finding"].as_str().unwrap().contains("30 to 0"));
    assert_eq!(figures(&alone["human_vs_model"], ["win_rate", "ci_high"]), [1.0, 1.0]);
    assert!(alone["caveats"][0].as_str().unwrap().contains("do not cover what other evaluators"));
    assert!(alone["stopping"]["preferred"].is_null());
    assert!(product.run(&["report", "s"]).contains("anna never lost"));

    import(&product, "--votes", VOTE_COLUMNS, &Vec::from_iter((2..=5).flat_map(votes)));
    let planned: Value =
        serde_json::from_str(&product.run(&["report", "s", "--format", "json", "--difference", "2"])).unwrap();
    assert_eq!(planned["stopping"]["preferred"], "human");
    assert_eq!(
        figures(&planned["stopping"]["votes_needed"][0], ["difference", "in_all", "still"]),
        [0.02, 4904.0, 4754.0]
    );
    assert!(product.fail(&["report", "s", "--difference", "0"]).contains("percentage points"));
}
