//! The one form in which evaluators see every summary.
//!
//! Layout betrays the author: people write lists, and models copy ` | ` from the article. So every summary
//! becomes one running paragraph. Words are never changed, and a cut-off ending stays cut off.

const BULLETS: &[char] = &['-', '–', '—', '•', '*', '·', '‣', '◦', '▪', '●'];
const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„', '«', '»'];
const CLOSERS: &[char] = &['\'', '’', ')', ']', '」', '』', '*', '_'];
const PAUSES: &[char] = &['.', '!', '?', '…', ':', ';', ',', '。', '！', '？', '؟', '،', '।', '۔'];

/// The length of a summary as it is shown; 0 for an empty output, which is one without a letter or digit.
pub fn shown_characters(summary: &str) -> usize {
    running_text(summary).chars().count()
}

pub fn present_summary(summary: &str, language: &str) -> String {
    same_quotes(&running_text(summary), language)
}

/// An article's paragraphs. NorSumm ends headlines and subheadings with ` | `.
pub fn paragraphs(article: &str) -> Vec<String> {
    article
        .lines()
        .flat_map(|line| line.split(" | "))
        .map(str::trim)
        .filter(|paragraph| !paragraph.is_empty())
        .map(str::to_owned)
        .collect()
}

fn running_text(summary: &str) -> String {
    let numbered = summary.lines().filter(|line| without_number(line.trim_start()).is_some()).count() > 1;
    let mut text = String::with_capacity(summary.len());
    let mut after_blank = false;
    for line in summary.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        for (index, piece) in line.split('|').map(str::trim).enumerate() {
            let words = without_marker(piece, numbered);
            if !words.chars().any(char::is_alphanumeric) {
                after_blank |= !piece.is_empty() || index > 0;
                continue;
            }
            let is_wrapped_line =
                index == 0 && !after_blank && words.len() == piece.len() && words.starts_with(char::is_lowercase);
            if !text.is_empty() && !is_wrapped_line && !ends_in_pause(&text) {
                text.push('.');
            }
            for word in words.split_whitespace() {
                if !text.is_empty() {
                    text.push(' ');
                }
                text.push_str(word);
            }
            after_blank = false;
        }
    }
    text
}

fn without_marker(piece: &str, numbered: bool) -> &str {
    match piece.strip_prefix(BULLETS) {
        // A minus sign or an opening `**` is part of the text.
        Some(rest) if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '*') => rest.trim_start(),
        _ if numbered => without_number(piece).unwrap_or(piece),
        _ => piece,
    }
}

/// Strips `2. ` or `2) `, unless a small letter follows: `17. mai` is a date.
fn without_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.len() - rest.len();
    let rest = rest.strip_prefix(['.', ')'])?.strip_prefix(char::is_whitespace)?.trim_start();
    ((1..=2).contains(&digits) && !rest.starts_with(char::is_lowercase)).then_some(rest)
}

pub fn ends_in_pause(text: &str) -> bool {
    text.trim_end_matches(|c| DOUBLE_QUOTES.contains(&c) || CLOSERS.contains(&c)).ends_with(PAUSES)
}

/// In NorSumm only people type “curly” quotation marks, so both sides get the language's usual ones.
fn same_quotes(text: &str, language: &str) -> String {
    let (open, close) = match language.split('-').next() {
        Some("nb" | "nn" | "no" | "uk") => ('«', '»'),
        _ => ('“', '”'),
    };
    let mut shown = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        if !DOUBLE_QUOTES.contains(&c) {
            shown.push(c);
            continue;
        }
        let starts_word = shown.is_empty() || shown.ends_with([' ', '(', '[', open]);
        let ends_word = characters.peek().is_none_or(|next| !next.is_alphanumeric());
        shown.push(match (starts_word, ends_word) {
            (true, false) => open,
            (false, true) => close,
            _ if matches!(c, '»' | '”') || (c == '"' && !starts_word) => close,
            _ => open,
        });
    }
    shown
}
