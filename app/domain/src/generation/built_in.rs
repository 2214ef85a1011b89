//! The built-in prompt sets.
//!
//! The Norwegian ones are the settings of the NorSumm benchmark (Touileb, Mikhailov, Kroka, Øvrelid and Velldal 2025,
//! arXiv 2501.07718), in the order of the authors' harness. The English and Ukrainian ones follow the same six styles.

use super::PromptSet;

const NORSUMM_NB: [&str; 6] = [
    "Skriv en oppsummering av følgende artikkel med kun noen få punkter: {{article}}\nOppsummering:",
    "Oppsummer følgende artikkel med noen få setninger: {{article}}\nOppsummering:",
    "{{article}}\nSkriv en kort og presis oppsummering av teksten over. Språket må være klart og lett å forstå. Sørg \
     for å ikke introdusere feil. Oppsummeringen må dekke følgende spørsmål: hvem, hva, hvor, når, og hvorfor er \
     denne saken viktig å vite om. Oppsummeringen må være engasjerende og fremheve nøkkelinformasjon fra artikkelen. \
     Oppsummeringen skal inneholde maksimalt 700 tegn, inkludert mellomrom.",
    "Gi et kortfattet sammendrag av følgende tekst: {{article}}",
    "Lag en kort oppsummering som sammenfatter den følgende teksten i noen få punkter:\n{{article}}\n\nOppsummering:",
    "Hele artikkelen:\n{{article}}\n\nHovedpunkter:",
];

const NORSUMM_NN: [&str; 6] = [
    "Skriv ei oppsummering av følgande artikkel med berre nokre få punkt: {{article}}\nOppsummering:",
    "Oppsummer følgande artikkel med nokre få setningar: {{article}}\nOppsummering:",
    "{{article}}\nSkriv ein kort og presis oppsummering av teksten over. Språket må vere klart og lett å forstå. Sørg \
     for å ikkje introdusere feil. Oppsummeringa må dekkje følgande spørsmål: kven, kva, kor, når, og kvifor er denne \
     saka viktig å vite om. Oppsummeringa må vere engasjerande og framheve nøkkelinformasjon frå artikkelen. \
     Oppsummeringa skal innehalde maksimalt 700 tegn, inkludert mellomrom.",
    "Gje eit kortfatta samandrag av følgande tekst: {{article}}",
    "Lag ein kort oppsummering som samanfattar den følgande teksten i nokre få punkt:\n{{article}}\n\nOppsummering:",
    "Heile artikkelen:\n{{article}}\n\nHovudpunkt:",
];

const ENGLISH: [&str; 6] = [
    "Write a summary of the following article in just a few bullet points: {{article}}\nSummary:",
    "Summarise the following article in a few sentences: {{article}}\nSummary:",
    "{{article}}\nWrite a short, precise summary of the text above. Use clear language that is easy to understand, \
     and introduce no errors. The summary must say who, what, where and when, and why the story matters. It should \
     hold the reader and bring out the key facts of the article. Use at most 700 characters, spaces included.",
    "Give a concise summary of the following text: {{article}}",
    "Make a short summary that sums up the following text in a few points:\n{{article}}\n\nSummary:",
    "The full article:\n{{article}}\n\nMain points:",
];

const UKRAINIAN: [&str; 6] = [
    "Напиши підсумок наведеної статті лише кількома пунктами: {{article}}\nПідсумок:",
    "Підсумуй наведену статтю кількома реченнями: {{article}}\nПідсумок:",
    "{{article}}\nНапиши короткий і точний підсумок тексту вище. Мова має бути ясною та зрозумілою. Не припускайся \
     помилок. Підсумок має відповідати на запитання: хто, що, де, коли і чому про це важливо знати. Він має \
     зацікавити читача й виділити головні факти статті. Обсяг — не більше ніж 700 знаків разом із пробілами.",
    "Стисло виклади зміст наведеного тексту: {{article}}",
    "Склади короткий підсумок, що узагальнює наведений текст у кількох пунктах:\n{{article}}\n\nПідсумок:",
    "Повний текст статті:\n{{article}}\n\nГоловне:",
];

impl PromptSet {
    pub fn built_in() -> Vec<Self> {
        let sets = [
            ("norsumm-nb", "nb", NORSUMM_NB),
            ("norsumm-nn", "nn", NORSUMM_NN),
            ("en", "en", ENGLISH),
            ("uk", "uk", UKRAINIAN),
        ];
        let set = |(name, language, templates): (&str, &str, [&str; 6])| Self {
            name: name.into(),
            language: Some(language.into()),
            templates: templates.map(String::from).into(),
        };
        sets.map(set).into()
    }
}
