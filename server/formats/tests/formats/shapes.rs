//! Each shape of file, on invented texts.

use blindpair_domain::Choice::{A, B, BothBad, Tie};
use blindpair_domain::Kind::{Human, Model};
use blindpair_domain::tables::{ImportOptions, Role};

use crate::reading::{Read, assert_refused, file, read, read_all, read_with};

pub const NORSUMM: &str = r#"[{"id": "a", "article": "Tittel | Sak.",
    "summaries_nb": [{"summary1": "Ikke \n\n nå."}, {"summary2": "To."}], "summaries_nn": [{"summary2": "Tvo."}]}]"#;
pub const PREDICTIONS: &str = "id\tmodel\tprompt\tarticle\tsummaries\tpredictions
a\torg/m\t\"Kort: {{article}}\nSvar:\"\tSak.\t\"['Ikke\\n\\xa0nå.', \"\"Hans' to.\"\"]\"\t\n";
pub const HARNESS: &str = r#"{"doc_id": 0, "doc": {"id": "n1", "article": "The ferry is late again."}, "target": "Late.", "arguments": {"gen_args_0": {"arg_0": "Sum up: The ferry is late again.\nSummary:"}}, "filtered_resps": [" Ferry late."]}"#;
pub const LABEL_STUDIO: &str = r#"[{"id": 5, "data": {"text": "Article.", "old": "One.", "new": "Two."}, "annotations": [
    {"completed_by": {"id": 3}, "lead_time": 2.5, "result": [{"type": "pairwise", "value": {"selected": "right"}}]},
    {"completed_by": 4, "was_cancelled": true, "result": []}]}]"#;
pub const BEST_WORST: &str = r#"{"0": {"article": "Article.", "x": {"text": "X."}, "y": {"text": "Y."}, "z": {"text": "Z."},
    "annotators": [{"best_summary": ["y"], "worst_summary": ["z"]}, {"best_summary": ["x", "y"], "worst_summary": ["z"]}]}}"#;

#[test]
fn norsumm_has_writers_in_two_standards() {
    let read = read("dev.json", NORSUMM);
    let human = Some(Human);
    assert_eq!(
        read.written(),
        [("writer1", human, "Ikke \n\n nå."), ("writer2", human, "To."), ("writer2", human, "Tvo.")]
    );
    assert_eq!(Vec::from_iter(read.summaries.iter().map(|summary| summary.language.as_str())), ["nb", "nb", "nn"]);
    assert_eq!(read.articles[0].language, "nb");
}

#[test]
fn norsumms_predictions_keep_empty_outputs_and_bring_their_references() {
    let read = read("predictions.tsv", PREDICTIONS);
    assert_eq!(
        read.written(),
        [
            ("org/m", Some(Model), ""),
            ("writer1", Some(Human), "Ikke\n\u{a0}nå."),
            ("writer2", Some(Human), "Hans' to.")
        ]
    );
    assert_eq!(
        (read.summaries[0].prompt.as_str(), read.summaries[1].prompt.as_str()),
        ("Kort: {{article}}\nSvar:", "")
    );
}

#[test]
fn a_column_is_a_persons_only_if_its_name_says_so() {
    let read =
        read("a.csv", "Document,date,Highlights,Output,GPT-3.5,summary\nText,3 May 2020,H,O,It is a sentence.,S");
    let expected = [
        ("highlights", Some(Human), "H"),
        ("output", Some(Model), "O"),
        ("GPT-3.5", None, "It is a sentence."),
        ("summary", None, "S"),
    ];
    assert_eq!(read.written(), expected);
    assert!(read.articles[0].id_is_made_up);
}

#[test]
fn a_mapping_can_be_corrected() {
    let mut input = file("a.csv", "source,tekst,ingress\nAvisa,Saken.,Kort.");
    input.roles = vec![("tekst".into(), Role::Article), ("ingress".into(), Role::HumanSummary)];
    let read = read_all(vec![input]);
    assert_eq!((read.articles[0].text.as_str(), read.written()), ("Saken.", vec![("ingress", Some(Human), "Kort.")]));
}

#[test]
fn xl_sum_is_by_people_in_the_language_of_its_name() {
    let read =
        read("ukrainian_val.jsonl", r#"{"id": "1", "url": "u", "title": "Т", "summary": "Стисло.", "text": "Текст."}"#);
    assert_eq!(read.written(), [("reference", Some(Human), "Стисло.")]);
    assert_eq!((read.summaries[0].language.as_str(), read.articles[0].title.as_str()), ("uk", "Т"));
}

#[test]
fn harness_samples_take_their_model_from_the_results_or_the_folder() {
    let results = file("results_T1.json", r#"{"results": {}, "configs": {}, "model_name": "org/m"}"#);
    for inputs in
        [vec![file("samples_news_T1.jsonl", HARNESS), results], vec![file("out/org__m/samples_news_T1.jsonl", HARNESS)]]
    {
        let read = read_all(inputs);
        assert_eq!(read.written(), [("org/m", Some(Model), "Ferry late."), ("reference", Some(Human), "Late.")]);
        assert_eq!(
            (read.articles[0].id.as_str(), read.summaries[0].prompt.as_str()),
            ("n1", "Sum up: {{article}}\nSummary:")
        );
    }
}

#[test]
fn lines_are_aligned_or_refused() {
    let files = |output| {
        vec![file("bart.hypo", output), file("test.source", "One.\r\nTwo.\r\n\r\n"), file("test.target", "1\n2")]
    };
    let read = read_all(files("\nsecond\n"));
    let expected = [
        ("bart", Some(Model), ""),
        ("reference", Some(Human), "1"),
        ("bart", Some(Model), "second"),
        ("reference", Some(Human), "2"),
    ];
    assert_eq!(read.written(), expected);
    assert_eq!(read.summaries[2].article_id, read.articles[1].id);
    for uneven in ["first\n", "a\nb\nc\n", "a\nb\n\nd\n"] {
        let problems = read_with(files(uneven), &ImportOptions::default()).problems;
        assert!(problems.len() == 1 && problems[0].starts_with("bart.hypo"), "{problems:?}");
    }
}

fn outcomes(read: &Read) -> Vec<(&str, &str, blindpair_domain::Choice)> {
    read.votes.iter().map(|vote| (vote.systems[0].as_str(), vote.systems[1].as_str(), vote.choice)).collect()
}

#[test]
fn a_left_right_table_takes_its_prompt_for_the_article() {
    let read = read(
        "v.csv",
        "id,prompt,model_x,model_y,worker,winner,left,right\n0,8,97,98,58,right,p,q\n0,8,97,98,9,tie,p,q",
    );
    assert_eq!(outcomes(&read), [("p", "q", B), ("p", "q", Tie)]);
    assert_eq!((read.votes[0].article_id.as_str(), read.votes[0].evaluator.as_str()), ("8", "58"));
}

#[test]
fn a_winner_is_a_side_or_a_system() {
    let read = read("v.csv", "model_a,model_b,winner\np,q,model_a\np,q,tie (bothbad)\np,q,q\nb,a,a");
    assert_eq!(outcomes(&read), [("p", "q", A), ("p", "q", BothBad), ("p", "q", B), ("b", "a", B)]);
    assert_refused(
        "v.csv",
        "system_a,system_b,choice,winner\np,q,a,q",
        r#"v.csv, row 2: the choice "a" and the winner "q" disagree"#,
    );
}

#[test]
fn label_studios_fields_are_the_systems_and_a_skip_is_no_vote() {
    let read = read("export.json", LABEL_STUDIO);
    assert_eq!(outcomes(&read), [("old", "new", B)]);
    assert_eq!((read.votes[0].evaluator.as_str(), read.votes[0].seconds, read.summaries.len()), ("3", Some(2.5), 2));
}

#[test]
fn label_studios_numbered_fields_keep_their_sides_in_any_order() {
    let read = read("export.json", LABEL_STUDIO.replace("old", "answer2").replace("new", "answer1"));
    assert_eq!(outcomes(&read), [("answer1", "answer2", B)]);
}

#[test]
fn best_and_worst_choices_rank_every_pair() {
    let expected = [("x", "y", B), ("x", "z", A), ("y", "z", A), ("x", "y", Tie), ("x", "z", A), ("y", "z", A)];
    assert_eq!(outcomes(&read("bbc.json", BEST_WORST)), expected);
}

#[test]
fn scores_may_have_a_column_for_each_metric() {
    let read = read("s.csv", ";id;model;ROUGE-L;comet\n0;a;t5;0,25;NA\n1;b;t5;0,5;-1,125");
    let scores = Vec::from_iter(read.scores.iter().map(|score| (score.metric.as_str(), score.value)));
    assert_eq!(scores, [("rougeL", 0.25), ("rougeL", 0.5), ("comet", -1.125)]);
}
