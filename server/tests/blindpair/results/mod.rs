//! The results, on small invented studies whose figures can be worked out by hand.

mod documents;
mod metrics;
mod pages;
mod reference;
mod votes;

use serde_json::Value;

use crate::product::Product;

const VOTE_COLUMNS: &str = "article_id,evaluator,system_a,system_b,choice";
const SCORE_COLUMNS: &str = "article_id,system,metric,value,reference";

/// The study `s`: `articles` articles, each summarised by two people and two models. `beta` leaves the last empty.
async fn study(articles: usize) -> Product {
    let product = Product::new().await;
    let mut table = String::from("article_id,article,system,kind,summary,language\n");
    for n in 1..=articles {
        for (system, kind, words) in
            [("anna", "human", 4), ("bjørn", "human", 5), ("alfa", "model", 9), ("beta", "model", 1)]
        {
            let summary = format!("{system} om sak {n}.{}", " Mer.".repeat(words + n % 3));
            let summary = if (system, n) == ("beta", articles) { "" } else { &summary };
            table += &format!("n{n},Dette er sak {n}.,{system},{kind},{summary},nb\n");
        }
    }
    product.write("summaries.csv", table);
    product.run(&["import", "s", "summaries.csv"]);
    product
}

/// `option` is `--votes` or `--scores`.
fn import(product: &Product, option: &str, columns: &str, rows: &[impl AsRef<str>]) {
    let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
    product.write("table.csv", format!("{columns}\n{}\n", rows.join("\n")));
    product.run(&["import", "s", option, "table.csv"]);
}

/// Twelve articles, 96 votes by eight evaluators, and two metrics.
async fn full_study() -> Product {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let product = study(12).await;
    let (mut votes, mut scores) = (Vec::new(), Vec::new());
    for n in 1..=12 {
        for evaluator in 1..=8 {
            let mut pick = |options: &[&'static str]| options[random.random_range(0..options.len())];
            let (human, model) = (pick(&["anna", "bjørn"]), pick(&["alfa", if n < 12 { "beta" } else { "alfa" }]));
            let sides = match evaluator % 2 {
                0 => format!("{human},{model},{}", pick(&["a", "a", "a", "b", "tie"])),
                _ => format!("{model},{human},{}", pick(&["b", "b", "b", "a", "both_bad"])),
            };
            let (criterion, fault) = (pick(&["relevance", "fluency", ""]), pick(&["cut_off", "", ""]));
            votes
                .push(format!("n{n},e{evaluator},{sides},{criterion},{fault},{},{n}.5", pick(&["Uklart", "", "", ""])));
        }
        for system in ["anna", "bjørn", "alfa", "beta"] {
            for reference in ["anna", "bjørn"].into_iter().filter(|reference| *reference != system) {
                scores.push(format!("n{n},{system},rougeLsum,{},{reference}", random.random::<f64>()));
            }
            scores.push(format!("n{n},{system},judge,{},", random.random_range(1..=5)));
        }
    }
    import(&product, "--votes", &format!("{VOTE_COLUMNS},criterion,faults_a,comment,seconds"), &votes);
    import(&product, "--scores", SCORE_COLUMNS, &scores);
    product
}

fn report(product: &Product) -> Value {
    serde_json::from_str(&product.run(&["report", "s", "--format", "json"])).unwrap()
}

/// The member of a list whose `key` is `name`.
#[track_caller]
fn named<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|one| one[key] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

/// The figures under `keys`, to six decimals.
#[track_caller]
fn figures<const N: usize>(of: &Value, keys: [&str; N]) -> [f64; N] {
    keys.map(|key| (of[key].as_f64().unwrap_or_else(|| panic!("no {key} in {of}")) * 1e6).round() / 1e6)
}
