use std::process::Command;

use scraper::{Html, Selector};

use super::*;

const AWKWARD_NAME: &str = r"[1] <b>Ґанок & Їжак</b> 100% #_{\input{x}}~^$ 模型";

async fn awkward_study() -> Product {
    let product = full_study().await;
    let every_latin_and_cyrillic =
        String::from_iter((' '..='\u{17f}').chain('\u{400}'..='\u{491}').filter(|c| *c != '"'));
    let vote = format!("n1,*e9,{AWKWARD_NAME},anna,a,\"{every_latin_and_cyrillic} –—‘’“”„†•…€№ 🙂\n\u{1b}[2J\"");
    import(&product, "--votes", &format!("{VOTE_COLUMNS},comment"), &[vote]);
    product
}

#[tokio::test]
async fn a_study_without_votes_has_a_report_in_every_format() {
    let product = study(1).await;
    for format in ["text", "json", "html", "latex"] {
        assert!(product.run(&["report", "s", "--format", format]).contains("No votes count yet"), "{format}");
    }
    assert!(report(&product)["human_vs_model"]["win_rate"].is_null());
}

#[tokio::test]
async fn the_html_report_stands_alone_and_names_stay_text() {
    let product = awkward_study().await;
    let page = Html::parse_document(&product.run(&["report", "s", "--format", "html"]));
    let texts = |selector| {
        Vec::from_iter(page.select(&Selector::parse(selector).unwrap()).map(|one| String::from_iter(one.text())))
    };
    assert!(texts("[src], [href], script, form, b").is_empty());
    assert!(texts("svg").len() >= 5);
    assert!(texts("th").contains(&AWKWARD_NAME.to_owned()));
    assert!(texts("p").contains(&report(&product)["methods"].as_str().unwrap().to_owned()));
    assert!(!product.run(&["report", "s"]).contains('\u{1b}'));
    let latex = product.run(&["report", "s", "--format", "latex"]);
    assert!(latex.contains(r"\cyrillic{Ґанок} \& \cyrillic{Їжак}") && !latex.contains(r"\input"));
}

#[tokio::test]
#[ignore = "needs pdflatex with booktabs"]
async fn the_latex_report_compiles_and_fits_the_page() {
    let product = awkward_study().await;
    product.write("report.tex", product.run(&["report", "s", "--format", "latex"]));
    let mut pdflatex = Command::new("pdflatex");
    pdflatex
        .args(["-interaction=nonstopmode", "-halt-on-error", "report.tex"])
        .current_dir(product.database.folder.path());
    let output = pdflatex.output().expect("pdflatex is not installed");
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !log.contains("in alignment"), "{log}");
}
