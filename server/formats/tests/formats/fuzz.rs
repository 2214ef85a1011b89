//! Seeded mutations of every shape. `BLINDPAIR_FUZZ_ROUNDS` makes a longer run.

use std::panic::catch_unwind;

use blindpair_domain::tables::ImportOptions;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::limits::rewritten_workbook;
use crate::reading::{file, read_with};
use crate::{saved, shapes};

const VOTES: &str = "article_id;evaluator;system_a;system_b;choice;seconds;voted_at;faults_a;check;excluded;language
1;e;p;q;a;2,5;22.03.2026 10:15;cut_off;passed;true;nb-NO\n";
const SAMPLES: &[(&str, &str)] = &[
    ("a.csv", saved::CLEAN),
    ("votes.csv", VOTES),
    (
        "scores.jsonl",
        "{\"id\": 1, \"system\": \"p\", \"bleu\": 0.5}\n{\"id\": 2, \"system\": \"p\", \"bleu\": \"1,5\"}",
    ),
    ("columns.json", r#"{"text": ["A"], "reference": {"0": "x"}}"#),
    ("dev.json", shapes::NORSUMM),
    ("predictions.tsv", shapes::PREDICTIONS),
    ("samples.jsonl", shapes::HARNESS),
    ("export.json", shapes::LABEL_STUDIO),
    ("bbc.json", shapes::BEST_WORST),
    ("test.target", "['a', 'b']\nTwo.\n"),
];
const PIECES: &[&str] = &[
    "\"",
    "'",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "\\",
    "\0",
    "\\u0000",
    "\\ud800",
    "[",
    "]",
    "{",
    "}",
    "[]",
    "{}",
    "null",
    ":",
    "-",
    "å",
    "\u{30a}",
    "\u{fffd}",
    "\u{feff}",
    "1e999",
    "99999999999999999999",
    "4294967295",
    "0",
    "<",
    "/>",
    "ZZZZZZZ",
];

fn mutate(mut bytes: Vec<u8>, random: &mut StdRng) -> Vec<u8> {
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = random.random_range(start..=bytes.len().min(start + 20));
        let piece = PIECES.choose(random).unwrap().bytes();
        match random.random_range(0..6) {
            0 => drop(bytes.drain(start..end)),
            1 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            2 => bytes.insert(start, random.random()),
            3 => drop(bytes.splice(start..end, piece)),
            4 => drop(bytes.splice(start..start, piece)),
            // A whole quoted value, which often leaves valid JSON of another type.
            _ => {
                let quotes = Vec::from_iter((start..bytes.len()).filter(|&at| bytes[at] == b'"').take(2));
                if let [open, close] = quotes[..] {
                    bytes.splice(open..=close, piece);
                }
            }
        }
    }
    bytes
}

#[test]
fn no_file_crashes_a_reader_or_gives_what_a_database_would_refuse() {
    let rounds = std::env::var("BLINDPAIR_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let random = &mut StdRng::seed_from_u64(seed);
        let input = if seed % 20 == 0 {
            let target = *["sheet2.xml", "sharedStrings.xml", "workbook.xml", "styles.xml"].choose(random).unwrap();
            file(
                "a.xlsx",
                rewritten_workbook(|name, xml| if name.ends_with(target) { mutate(xml, random) } else { xml }),
            )
        } else {
            let (name, sample) = SAMPLES.choose(random).unwrap();
            file(name, mutate(sample.as_bytes().into(), random))
        };
        let inputs = vec![input, file("test.source", "One.\nTwo.\n")];
        let read =
            catch_unwind(|| read_with(inputs, &ImportOptions::default())).unwrap_or_else(|_| panic!("seed {seed}"));
        if read.problems.is_empty() {
            accepted += 1;
            let summaries = read.summaries.iter().flat_map(|summary| [&summary.article_id, &summary.system]);
            let votes = read.votes.iter().flat_map(|vote| [&vote.article_id, &vote.evaluator, &vote.systems[0]]);
            let mut names = summaries.chain(votes).chain(read.scores.iter().map(|score| &score.metric));
            assert!(names.all(|name| !name.is_empty() && !name.contains('\0')), "seed {seed}: {read:?}");
            assert!(
                read.summaries.iter().all(|summary| !summary.text.contains('\0') && !summary.prompt.contains('\0')),
                "seed {seed}"
            );
            assert!(read.scores.iter().all(|score| score.value.is_finite()), "seed {seed}");
        }
    }
    assert!(accepted > rounds / 20, "only {accepted} mutations got past the first checks");
}
