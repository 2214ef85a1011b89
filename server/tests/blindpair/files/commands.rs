use axum::Router;
use axum::response::{Html, Redirect};
use axum::routing::get;

use super::json_lines;
use crate::product::Product;

const WIDE: &str = "id,text,Kari,t5\n1,Ferja går.,Ferja går i dag.,En båt går nå.\n";

#[tokio::test]
async fn an_error_names_the_file_the_row_and_the_cause() {
    let product = Product::new().await;
    product.write("summaries.csv", "article_id,article,system,kind,summary\n1,Sak.,t5,model,S\n1,Sak.,kari,humna,S\n");
    assert_eq!(
        product.fail(&["import", "pilot", "summaries.csv"]),
        "error: summaries.csv, row 3: the kind \"humna\" is neither \"human\" nor \"model\". Nothing was imported.\n"
    );
    assert!(product.fail(&["export", "pilot", "summaries"]).contains("no study named"));
}

#[tokio::test]
async fn a_dry_run_imports_nothing_and_kinds_can_be_changed() {
    let product = Product::new().await;
    product.write("wide.csv", WIDE);
    assert!(product.fail(&["import", "pilot", "wide.csv"]).contains("--human NAME"));
    let preview = product.run(&["import", "pilot", "wide.csv", "--human", "Kari", "--dry-run"]);
    assert!(preview.ends_with("It would add 1 article and 2 summaries.\n"), "{preview}");
    product.fail(&["systems", "pilot"]);
    product.run(&["import", "pilot", "wide.csv", "--human", "Kari", "--language", "Bokmål"]);
    assert_eq!(json_lines(&product.run(&["export", "pilot", "summaries", "--format", "jsonl"]))[1]["language"], "nb");
    assert_eq!(product.run(&["systems", "pilot", "--human", "t5", "--model", "Kari"]), "model    Kari\nhuman    t5\n");
}

#[tokio::test]
async fn each_table_has_its_published_columns() {
    let product = Product::new().await;
    product.write("scores.csv", "article_id,system,metric,value\n1,t5,comet,0.5");
    product.write("wide.csv", WIDE);
    product.run(&["import", "pilot", "wide.csv", "--human", "Kari", "--scores", "scores.csv"]);
    for (table, columns) in [
        ("summaries", "article_id,article,system,kind,summary,language,article_language,prompt,title"),
        ("scores", "article_id,system,metric,value,prompt,language,signature"),
        ("tallies", "system,kind,comparisons,wins,ties,both_bad,losses,win_rate,ci_low,ci_high,strength,comet"),
        (
            "votes",
            "article_id,evaluator,system_a,system_b,choice,winner,criterion,prompt_a,prompt_b,language,seconds,voted_at,\
             faults_a,faults_b,comment,check,excluded,simulated",
        ),
    ] {
        assert_eq!(
            product.run(&["export", "pilot", table]).lines().next(),
            Some(format!("\u{feff}{columns}").as_str())
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_may_be_an_address() {
    let site = Router::new()
        .route("/moved", get(Redirect::temporary("/wide.csv")))
        .route("/wide.csv", get(WIDE))
        .route("/page", get(Html("<p>A page</p>")));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, site).await });
    let product = Product::new().await;
    product.run(&["import", "pilot", &format!("{address}/moved"), "--human", "Kari"]);
    assert!(product.run(&["export", "pilot", "summaries"]).contains("En båt går nå."));
    let missing = product.fail(&["import", "pilot", &format!("{address}/none?key=secret")]);
    assert!(missing.contains("404") && !missing.contains("secret"), "{missing}");
    assert!(product.fail(&["import", "pilot", &format!("{address}/page")]).contains("raw file"));
}

#[tokio::test]
async fn no_output_replaces_a_database() {
    let product = Product::new().await;
    let error = product.fail(&["backup", "own.db", "--database", "sqlite://own.db"]);
    assert!(error.contains("is a database"), "{error}");
}
