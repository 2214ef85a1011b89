use blindpair_domain::ballot::SkipReason;
use blindpair_domain::{Choice, Criterion, Fault};

use super::{Messages, Wording};

pub static MESSAGES: Messages = Messages {
    tag: "nn",
    own_name: "Nynorsk",
    title: "Kva samandrag er best?",
    menu: "Meny",
    page_language: "Språk på denne sida",
    use_shortcuts: "Snøggtastar",
    preview: "Førehandsvising: Ingen røyster blir talde.",
    leave_preview: "Avslutt førehandsvisinga",

    task: "Du les ein artikkel og to samandrag av han, og vel det beste. Du får ikkje vite kven som \
        har skrive dei.",
    criteria_order: "Vurder i denne rekkjefølgja. Eit seinare kriterium avgjer berre når dei føregåande står \
        likt.",
    criterion: |criterion| match criterion {
        Criterion::Relevance => Wording {
            name: "Relevans",
            meaning: "Det tek med det viktigaste i artikkelen.",
            question: "Kva for eit får best med det viktigaste?",
        },
        Criterion::Consistency => Wording {
            name: "Samsvar",
            meaning: "Alt det påstår, følgjer av artikkelen.",
            question: "Kva for eit stemmer best med artikkelen?",
        },
        Criterion::Fluency => {
            Wording { name: "Språkflyt", meaning: "Setningane er velforma.", question: "Kva for eit har best språk?" }
        }
    },
    duration: |pairs, minutes| {
        format!(
            "Inntil {pairs} par, om lag {minutes} min til saman. Du kan stoppe når som helst og halde fram seinare."
        )
    },
    open_ended: "Eitt par tek om lag to minutt. Ta så mange du vil: Kvar røyst hjelper, og du kan halde \
        fram seinare.",
    content_warning: "Åtvaring om innhaldet",
    consent: "Samtykke",
    contact: "Kontakt",
    privacy: "Namn, e-post og IP-adresse blir ikkje lagra. Ein informasjonskapsel hugsar kor langt du \
        har kome. Du kan trekkje deg når som helst, og då blir røystene dine sletta.",
    participant_id_kept: "Deltakar-ID-en i lenkja di blir lagra saman med røystene.",
    reading_languages: "Vis meg samandrag på",
    start: "Start",
    agree_and_start: "Eg samtykkjer. Start",

    pair: |number| format!("Par {number}"),
    pair_of: |number, total| format!("Par {number} av {total}"),
    article: "Artikkel",
    summary: "Samandrag",
    show: "Vis",
    which_is_better: "Ditt val",
    choice: |choice| match choice {
        Choice::A => "A er best",
        Choice::B => "B er best",
        Choice::Tie => "Like gode",
        Choice::BothBad => "Begge dårlege",
    },
    decided_by: "Kva avgjorde? (valfritt)",
    clear: "Nullstill",
    notes: "Merknader",
    faults_in: "Feil i",
    fault: |fault| match fault {
        Fault::CopiesOpening => "Kopierer innleiinga",
        Fault::CutOff => "Avbroten setning",
        Fault::TooLong => "For langt",
        Fault::TooShort => "For kort",
        Fault::RepeatsPrompt => "Gjentek oppgåva",
        Fault::RepeatsItself => "Gjentek seg sjølv",
        Fault::InventedQuotation => "Oppdikta sitat",
        Fault::PeopleMixedUp => "Forvekslar personar",
        Fault::WordsMissing => "Ord manglar",
    },
    comment: "Kommentar",
    notes_go_with_choice: "Merknader er valfrie og blir lagra saman med valet ditt.",
    skip: "Hopp over",
    why_skip: "Kvifor hoppar du over?",
    skip_reason: |reason| match reason {
        SkipReason::Language => "Eg forstår ikkje språket",
        SkipReason::Distressing => "Temaet er ubehageleg",
        SkipReason::Broken => "Noko er gale med tekstane",
        SkipReason::Other => "Annan grunn",
    },
    undo: "Angre",

    saving: "Lagrar …",
    saved: "Lagra",
    retrying: "Ikkje lagra enno: Får ikkje kontakt med tenaren. La sida stå open, så blir svaret sendt \
        på nytt.",
    superseded: "Ikkje lagra: Paret var alt svara på eller angra ein annan stad.",
    not_saved: "Det siste svaret ditt vart ikkje lagra.",

    thanks: "Tusen takk",
    votes_saved: |votes| format!("Lagra røyster: {votes}."),
    no_more_pairs: "Det er ingen fleire par til deg.",
    completion_code: "Fullføringskoden din",
    complete: "Registrer at du er ferdig",
    undo_last_vote: "Angre siste røyst",

    about: "Rettleiing, andre einingar og å trekkje seg",
    back_to_pairs: "Tilbake til para",
    other_device: "Hald fram på ei anna eining",
    other_device_how: "Opne denne lenkja der. Hald henne for deg sjølv: Den som har henne, kan røyste og \
        trekkje seg på dine vegner.",
    withdraw: "Trekk deg frå studien",
    withdraw_how: "Dette slettar alle røystene og kommentarane dine, og kan ikkje angrast.",
    withdraw_confirm: "Slett røystene mine",
    withdrawn: "Du har trekt deg, og røystene dine er sletta.",

    not_open: "Røystinga har ikkje starta enno. Kom gjerne att seinare.",
    closed: "Røystinga er avslutta. Takk for interessa.",
    invitation_needed: "Denne studien er berre for inviterte. Bruk den personlege lenkja du har fått.",
    participant_id_taken: "Denne deltakar-ID-en har alt starta. Hald fram i same nettlesar, eller bruk lenkja du \
        finn i menyen der.",
    link_expired: "Denne personlege lenkja verkar ikkje lenger.",
    cookies_needed: "Denne nettlesaren er ikkje kjend her. Tillat informasjonskapslar for nettstaden, og opne \
        lenkja til studien på nytt.",
    too_many: "Svært mange har nettopp starta frå nettverket ditt. Prøv igjen om nokre minutt.",
};
