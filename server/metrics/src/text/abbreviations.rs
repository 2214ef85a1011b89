//! When a full stop ends no Norwegian or Ukrainian sentence.
//!
//! sentencex reads Norwegian as English, and in Ukrainian it knows no initials and never ends a sentence with `грн.`.

use sentencex::languages::Language;

/// These stand before something, often a name, so they never end a sentence.
const LEADING: &str = "adm bl.a ca dr dvs ekskl evt ev f.eks f.o.m fhv hhv iflg ifm inkl jf jfr kap kl m.a m.a.o mht \
    mr mrs ms nr pga pr prof ref st t.d t.o.m tlf vedr vs \
    акад бульв вул див доц ім м напр о оз пл пров проф просп с св смт т.зв";
/// These may end a sentence, but not before a figure.
const BEFORE_FIGURES: &str = "apr aug des feb jan jul jun kr maks mar min mill mrd nov okt s sep sept \
    буд грн дол кв млн млрд п р рр ст стор тис ч";

pub(super) struct NorwegianAndUkrainian;

impl Language for NorwegianAndUkrainian {
    /// A small letter follows an ordinal, an unlisted abbreviation or a quoted question. In a text that is all in
    /// small letters it tells nothing.
    fn terminator_continues(&self, _terminator: &str, head: &str, next: &str) -> bool {
        let is_cased = head.chars().find(|c| c.is_alphabetic()).is_none_or(char::is_uppercase);
        let is_attached = next.starts_with(|c: char| c.is_lowercase() || c.is_numeric());
        let follows_figure = head.ends_with(char::is_numeric);
        is_attached || (next.trim_start().starts_with(char::is_lowercase) && (is_cased || follows_figure))
    }

    fn period_suppresses_boundary(&self, head: &str, last_word: &str, next: &str) -> bool {
        let mut before = head.split_whitespace().rev();
        let word = before.next().unwrap_or_default().trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let is_in = |list: &str| list.split(' ').any(|abbreviation| abbreviation == word);
        let is_one_letter = last_word.chars().count() == 1;
        // `м.` is a town before a name, and metres after a figure.
        let is_unit = is_one_letter && before.next().is_some_and(|word| word.ends_with(char::is_numeric));
        let is_initial = is_one_letter && last_word.starts_with(char::is_uppercase);
        is_initial
            || (is_in(LEADING) && !is_unit)
            || (is_in(BEFORE_FIGURES) && next.trim_start().starts_with(char::is_numeric))
    }
}
