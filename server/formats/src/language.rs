//! One spelling for each language, since only summaries in the same language are paired.

/// Each tag, then its ISO 639-2 code and its names.
const SPELLINGS: &[&[&str]] = &[
    &["nb", "nob", "bokmål", "bokmal", "bokmaal", "bm", "norsk-bokmål", "norwegian-bokmål", "nb-no", "no-nb", "no-bok"],
    &["nn", "nno", "nynorsk", "norsk-nynorsk", "norwegian-nynorsk", "nn-no", "no-nn", "no-nyn"],
    &["no", "nor", "norsk", "norwegian", "no-no"],
    &["en", "eng", "english", "engelsk", "англійська"],
    &["uk", "ukr", "ukrainian", "українська", "ua", "uk-ua"],
    &["und", "unknown"],
    &["ar", "ara", "arabic"],
    &["da", "dan", "danish", "dansk"],
    &["de", "deu", "ger", "german", "deutsch"],
    &["es", "spa", "spanish", "español"],
    &["fi", "fin", "finnish", "suomi"],
    &["fr", "fra", "fre", "french", "français"],
    &["hi", "hin", "hindi"],
    &["is", "isl", "icelandic"],
    &["it", "ita", "italian"],
    &["ja", "jpn", "japanese"],
    &["nl", "nld", "dut", "dutch"],
    &["pl", "pol", "polish"],
    &["pt", "por", "portuguese"],
    &["ru", "rus", "russian"],
    &["sv", "swe", "swedish", "svenska"],
    &["tr", "tur", "turkish"],
    &["zh", "zho", "chi", "chinese"],
];

/// The BCP 47 tag for a code or a name, such as `nb` for `NB`, `nob` or `Bokmål`.
pub fn language_tag(given: &str) -> Result<String, String> {
    let spelling = crate::values::tidy(given).to_lowercase().replace(['_', ' '], "-");
    if let Some(tag) = listed(&spelling) {
        return Ok(tag.into());
    }
    let mut subtags = spelling.split('-');
    let first = subtags.next().unwrap_or_default();
    let is_code = (2..=3).contains(&first.len()) && first.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_subtag = |subtag: &str| (1..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric());
    if !is_code || spelling.len() > 35 || !subtags.clone().all(is_subtag) {
        return Err(format!("the language {} is not a tag such as nb, nn, en or uk", crate::values::quoted(given)));
    }
    let mut tag = listed(first).unwrap_or(first).to_owned();
    for subtag in subtags {
        // Regions are written in capitals, and scripts with one.
        let (capitals, rest) = subtag.split_at([0, 0, 2, 0, 1].get(subtag.len()).copied().unwrap_or(0));
        tag = format!("{tag}-{}{rest}", capitals.to_uppercase());
    }
    Ok(tag)
}

fn listed(spelling: &str) -> Option<&'static str> {
    SPELLINGS.iter().find(|spellings| spellings.contains(&spelling)).map(|spellings| spellings[0])
}
