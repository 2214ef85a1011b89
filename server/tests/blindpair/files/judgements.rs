//! Votes and scores from elsewhere that would give a wrong figure if taken as they stand.

use crate::product::Product;
use crate::voting::sample::{exported_votes, open_study};

#[tokio::test]
async fn batches_of_votes_that_name_no_evaluator_add_up_once() {
    let product = Product::new().await;
    product.write("1.csv", "left,right,winner\nx,y,left\nx,y,left\nx,y,right\n");
    product.write("2.csv", "left,right,winner\nx,y,left\nx,y,right\nx,y,right\n");
    for _ in 0..2 {
        product.run(&["import", "sample", "--votes", "1.csv", "--votes", "2.csv"]);
        assert_eq!(exported_votes(&product, &["choice"]).len(), 6);
    }
}

#[tokio::test]
async fn doubtful_rows_are_refused_with_their_cause() {
    let product = Product::new().await;
    open_study(&product, 2, &[]);
    let (votes, scores) = ("article_id,evaluator,system_a,system_b,choice", "article_id,system,metric,value");
    for (kind, table, cause) in [
        (
            "--votes",
            format!("{votes},excluded\nn0,e,maskin,skribent,a,false\nn1,e,maskin,skribent,a,true"),
            "on some rows",
        ),
        ("--votes", format!("{votes},seconds\nn0,e,maskin,skribent,a,-5"), "negative"),
        ("--scores", format!("{scores}\nn99,maskin,comet,0.5"), "no article \"n99\""),
        ("--scores", format!("{scores}\nn0,maskin,ROUGE-1,36.2"), "Divide by 100"),
        ("--scores", format!("{scores}\nn0,maskin,wins,0.5"), "column of the tallies"),
    ] {
        product.write("table.csv", table);
        let error = product.fail(&["import", "sample", kind, "table.csv"]);
        assert!(error.contains("table.csv, row") && error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn the_methods_say_when_scores_name_no_references() {
    let product = Product::new().await;
    open_study(&product, 1, &[]);
    product.write("scores.csv", "article_id,system,metric,value\nn0,maskin,rouge1,36.2%\n");
    product.run(&["import", "sample", "--scores", "scores.csv"]);
    let report = product.run(&["report", "sample", "--format", "html"]);
    assert!(report.contains("ROUGE-1 name no references") && !report.contains("never their own"));
}
