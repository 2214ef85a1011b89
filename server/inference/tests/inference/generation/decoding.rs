use blindpair_inference::generation::{Ending, Search, Settings};

use super::{ARTICLE, GREEDY, complete, fixture, open, tokens};

fn sampling(temperature: f32, top_p: f32, seed: u32) -> Settings {
    Settings { search: Search::Sample { temperature, top_p, seed }, ..GREEDY }
}

#[test]
fn samples_follow_the_tempered_nucleus() {
    const DRAWS: u32 = 2000;
    let (generator, prompt) = (open(&fixture("mistral")), vec![5, 6, 7]);
    let logits = generator.logits(&prompt, &[0]).unwrap().remove(0);
    let weights: Vec<f64> = logits.iter().map(|&logit| (f64::from(logit) / 0.7).exp()).collect();
    let mass_above = |weight: f64| weights.iter().filter(|&&other| other > weight).sum::<f64>();
    let nucleus: Vec<f64> =
        weights.iter().map(|&w| if mass_above(w) < 0.8 * mass_above(0.0) { w } else { 0.0 }).collect();
    assert!((3..30).contains(&nucleus.iter().filter(|&&weight| weight > 0.0).count()));

    let mut counts = vec![0.0; logits.len()];
    for seed in 0..DRAWS {
        let settings = Settings { max_tokens: 1, ..sampling(0.7, 0.8, seed) };
        counts[complete(&generator, &settings, std::slice::from_ref(&prompt))[0].tokens[0] as usize] += 1.0;
    }
    for (token, (count, weight)) in counts.iter().zip(&nucleus).enumerate() {
        let expected = f64::from(DRAWS) * weight / nucleus.iter().sum::<f64>();
        assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "token {token}: {count}, not {expected}");
    }
}

#[test]
fn a_text_ends_where_the_settings_say() {
    let (generator, prompts) = (open(&fixture("mistral")), (2..40).map(|token| vec![token]).collect::<Vec<_>>());
    let settings = sampling(2.0, 1.0, 1);
    let stopped = complete(&generator, &Settings { stop_at_line_break: true, ..settings }, &prompts);
    for (whole, stopped) in complete(&generator, &settings, &prompts).iter().zip(&stopped) {
        match whole.text.split_once('\n') {
            Some((line, _)) => assert_eq!((&*stopped.text, stopped.ending), (line, Ending::LineBreak)),
            None => assert_eq!(stopped, whole),
        }
    }
    for ending in [Ending::EndToken, Ending::LineBreak, Ending::TokenLimit] {
        assert!(stopped.iter().any(|text| text.ending == ending), "no text ended by {ending:?}");
    }
    let long = complete(&generator, &Settings { min_tokens: 20, ..settings }, &prompts);
    assert!(stopped.iter().any(|text| text.ending == Ending::EndToken && text.tokens.len() <= 20));
    assert!(long.iter().all(|text| text.tokens.len() > 20));
}

#[test]
fn a_long_article_is_shortened_and_its_instruction_kept() {
    // Each letter is a token of this model.
    let generator = open(&fixture("mistral"));
    let (settings, huge) = (Settings { context: Some(70), ..GREEDY }, ARTICLE.repeat(100_000));
    let fit = |template: &str, article: &str, settings: &Settings| {
        let prompt = generator.prompt(|article| template.replace("{}", article), article, settings)?;
        Ok::<_, blindpair_inference::files::Error>((prompt.tokens, prompt.shortened))
    };
    let expected = |text: &str, shortened| (tokens(&generator, text, &GREEDY), shortened);
    assert_eq!(fit("Tell: {} so", "a tale", &settings).unwrap(), expected("Tell: a tale so", false));
    assert_eq!(fit("Tell: {} so", &huge, &settings).unwrap(), expected("Tell: Invented for these te so", true));
    assert_eq!(fit("{}, {}", ARTICLE, &settings).unwrap(), expected("Invented for t, Invented for t", true));

    let from_left = Settings { cut_from_left: true, ..settings };
    assert_eq!(fit("Tell: {}so", &huge, &from_left).unwrap(), expected("by bus to the nearest pool.\nso", true));

    let error = fit(&("long ".repeat(7) + "{}"), ARTICLE, &settings).unwrap_err().to_string();
    assert!(error.contains("35 tokens without the article") && error.contains("room for 30"), "{error}");
    let error = fit("{}", ARTICLE, &Settings { max_tokens: 1024, ..GREEDY }).unwrap_err().to_string();
    assert!(error.contains("Lower the token limit"), "{error}");
}

#[test]
fn a_prompt_that_cannot_be_read_fails_alone() {
    let (generator, mut outcomes) = (open(&fixture("mistral")), Vec::new());
    let prompts = [vec![], vec![9999], vec![5]].into_iter().enumerate();
    generator.generate(&GREEDY, prompts, |index, text| outcomes.push((index, text.is_ok())), || false).unwrap();
    assert_eq!(outcomes, [(0, false), (1, false), (2, true)]);
}
