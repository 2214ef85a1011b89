//! What is exported or backed up gives the same figures in an empty database.

use std::fmt::Write;

use sqlx::{AnyConnection, Connection};

use super::{DEMO, json_lines};
use crate::product::Product;

/// The demo's texts, with invented votes and scores that use every column.
async fn study() -> Product {
    let product = Product::new().await;
    let mut votes = "article_id,evaluator,system_a,system_b,choice,criterion,seconds,voted_at,faults_b,comment,check,excluded,simulated\n".to_owned();
    let mut scores = "article_id,system,metric,value,signature,reference\n".to_owned();
    let summaries = json_lines(&std::fs::read_to_string(DEMO).unwrap());
    let outputs = Vec::from_iter(
        summaries.iter().filter(|row| row["kind"] == "model").map(|row| (&row["article_id"], &row["system"])),
    );
    for (n, (article, model)) in outputs.iter().cycle().take(150).enumerate() {
        let (evaluator, choice) = (n % 7, ["a", "a", "b", "tie", "a", "both_bad", "a", "b", "a", "a", "a"][n % 11]);
        let details =
            [",,,,,", "fluency,7.25,2026-03-02T10:15:07.120Z,cut_off too_long,=Så «bra»,", ",3,,,,passed", ",,,,,"]
                [n % 4];
        writeln!(
            votes,
            "{article},e{evaluator},stand-in-writer1,{model},{choice},{details},{},{}",
            evaluator == 6,
            evaluator == 5
        )
        .unwrap();
    }
    votes.push_str("elsewhere,e1,textless,stand-in-lead,b,,,,,,,false,false\n");
    for (signature, step) in [("older", 7.0), ("new", 3.0)] {
        for (n, row) in summaries.iter().enumerate() {
            for reference in ["stand-in-writer1", "stand-in-writer2"].into_iter().filter(|name| row["system"] != *name)
            {
                let value = (n as f64 * step + reference.len() as f64).sin().abs();
                writeln!(scores, "{},{},rougeL,{value},{signature},{reference}", row["article_id"], row["system"])
                    .unwrap();
            }
        }
    }
    product.write("votes.csv", votes);
    product.write("scores.csv", scores);
    product.run(&["import", "s", DEMO, "--votes", "votes.csv", "--scores", "scores.csv", "--human", "textless"]);
    let withhold = "UPDATE systems SET withheld = 1 WHERE name = 'stand-in-lead'; UPDATE summaries SET withheld = 1 WHERE body LIKE 'Storv%'";
    sqlx::raw_sql(withhold).execute(&mut AnyConnection::connect(&product.database.url).await.unwrap()).await.unwrap();
    product
}

fn outputs(product: &Product) -> [String; 5] {
    let commands: [&[&str]; 5] = [
        &["report", "s", "--format", "json"],
        &["export", "s", "summaries"],
        &["export", "s", "votes"],
        &["export", "s", "scores", "--per-reference"],
        &["export", "s", "tallies"],
    ];
    commands.map(|command| product.run(command))
}

#[tokio::test]
async fn exports_give_the_same_report_elsewhere_and_change_nothing_at_home() {
    let home = study().await;
    let expected = outputs(&home);
    for format in ["csv", "jsonl", "xlsx"] {
        let [summaries, votes, scores] = ["summaries", "votes", "scores"]
            .map(|table| home.database.folder.path().join(format!("{table}.{format}")).display().to_string());
        home.run(&["export", "s", "summaries", "--output", &summaries]);
        home.run(&["export", "s", "votes", "--output", &votes]);
        home.run(&["export", "s", "scores", "--per-reference", "--output", &scores]);
        let elsewhere = Product::new().await;
        for product in [&elsewhere, &home] {
            product.run(&["import", "s", &summaries]);
            product.run(&["import", "s", "--votes", &votes, "--scores", &scores]);
        }
        assert_eq!(outputs(&elsewhere), expected, "{format}");
    }
    assert_eq!(outputs(&home), expected);
}

#[tokio::test]
async fn a_backup_gives_the_same_exports() {
    let (home, elsewhere) = (study().await, Product::new().await);
    home.run(&["backup", "all.backup"]);
    elsewhere.run(&["restore", home.database.folder.path().join("all.backup").to_str().unwrap()]);
    assert_eq!(outputs(&elsewhere), outputs(&home));
}
