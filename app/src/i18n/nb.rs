use blindpair_domain::ballot::SkipReason;
use blindpair_domain::{Choice, Criterion, Fault};

use super::{Messages, Wording};

pub static MESSAGES: Messages = Messages {
    tag: "nb",
    own_name: "Bokmål",
    title: "Hvilket sammendrag er best?",
    menu: "Meny",
    page_language: "Språk på denne siden",
    use_shortcuts: "Hurtigtaster",
    preview: "Forhåndsvisning: Ingen stemmer telles.",
    leave_preview: "Avslutt forhåndsvisningen",

    task: "Du leser en artikkel og to sammendrag av den, og velger det beste. Du får ikke vite hvem \
        som har skrevet dem.",
    criteria_order: "Vurder i denne rekkefølgen. Et senere kriterium avgjør bare når de foregående står likt.",
    criterion: |criterion| match criterion {
        Criterion::Relevance => Wording {
            name: "Relevans",
            meaning: "Det tar med det viktigste i artikkelen.",
            question: "Hvilket får best med det viktigste?",
        },
        Criterion::Consistency => Wording {
            name: "Samsvar",
            meaning: "Alt det påstår, følger av artikkelen.",
            question: "Hvilket stemmer best med artikkelen?",
        },
        Criterion::Fluency => {
            Wording { name: "Språkflyt", meaning: "Setningene er velformede.", question: "Hvilket har best språk?" }
        }
    },
    duration: |pairs, minutes| {
        format!(
            "Inntil {pairs} par, omtrent {minutes} min til sammen. Du kan stoppe når som helst og fortsette senere."
        )
    },
    open_ended: "Ett par tar omtrent to minutter. Ta så mange du vil: Hver stemme hjelper, og du kan \
        fortsette senere.",
    content_warning: "Advarsel om innholdet",
    consent: "Samtykke",
    contact: "Kontakt",
    privacy: "Navn, e-post og IP-adresse lagres ikke. En informasjonskapsel husker hvor langt du har \
        kommet. Du kan trekke deg når som helst, og da slettes stemmene dine.",
    participant_id_kept: "Deltaker-ID-en i lenken din lagres sammen med stemmene.",
    reading_languages: "Vis meg sammendrag på",
    start: "Start",
    agree_and_start: "Jeg samtykker. Start",

    pair: |number| format!("Par {number}"),
    pair_of: |number, total| format!("Par {number} av {total}"),
    article: "Artikkel",
    summary: "Sammendrag",
    show: "Vis",
    which_is_better: "Ditt valg",
    choice: |choice| match choice {
        Choice::A => "A er best",
        Choice::B => "B er best",
        Choice::Tie => "Like gode",
        Choice::BothBad => "Begge dårlige",
    },
    decided_by: "Hva avgjorde? (valgfritt)",
    clear: "Nullstill",
    notes: "Merknader",
    faults_in: "Feil i",
    fault: |fault| match fault {
        Fault::CopiesOpening => "Kopierer innledningen",
        Fault::CutOff => "Avbrutt setning",
        Fault::TooLong => "For langt",
        Fault::TooShort => "For kort",
        Fault::RepeatsPrompt => "Gjentar oppgaven",
        Fault::RepeatsItself => "Gjentar seg selv",
        Fault::InventedQuotation => "Oppdiktet sitat",
        Fault::PeopleMixedUp => "Forveksler personer",
        Fault::WordsMissing => "Ord mangler",
    },
    comment: "Kommentar",
    notes_go_with_choice: "Merknader er valgfrie og lagres sammen med valget ditt.",
    skip: "Hopp over",
    why_skip: "Hvorfor hopper du over?",
    skip_reason: |reason| match reason {
        SkipReason::Language => "Jeg forstår ikke språket",
        SkipReason::Distressing => "Temaet er ubehagelig",
        SkipReason::Broken => "Noe er galt med tekstene",
        SkipReason::Other => "Annen grunn",
    },
    undo: "Angre",

    saving: "Lagrer …",
    saved: "Lagret",
    retrying: "Ikke lagret ennå: Får ikke kontakt med serveren. La siden stå åpen, så sendes svaret på \
        nytt.",
    superseded: "Ikke lagret: Paret var allerede besvart eller angret et annet sted.",
    not_saved: "Det siste svaret ditt ble ikke lagret.",

    thanks: "Tusen takk",
    votes_saved: |votes| format!("Lagrede stemmer: {votes}."),
    no_more_pairs: "Det er ingen flere par til deg.",
    completion_code: "Fullføringskoden din",
    complete: "Registrer at du er ferdig",
    undo_last_vote: "Angre siste stemme",

    about: "Veiledning, andre enheter og å trekke seg",
    back_to_pairs: "Tilbake til parene",
    other_device: "Fortsett på en annen enhet",
    other_device_how: "Åpne denne lenken der. Hold den for deg selv: Den som har den, kan stemme og trekke seg \
        på dine vegne.",
    withdraw: "Trekk deg fra studien",
    withdraw_how: "Dette sletter alle stemmene og kommentarene dine, og kan ikke angres.",
    withdraw_confirm: "Slett stemmene mine",
    withdrawn: "Du har trukket deg, og stemmene dine er slettet.",

    not_open: "Avstemningen har ikke startet ennå. Kom gjerne tilbake senere.",
    closed: "Avstemningen er avsluttet. Takk for interessen.",
    invitation_needed: "Denne studien er bare for inviterte. Bruk den personlige lenken du har fått.",
    participant_id_taken: "Denne deltaker-ID-en har allerede startet. Fortsett i samme nettleser, eller bruk lenken \
        du finner i menyen der.",
    link_expired: "Denne personlige lenken virker ikke lenger.",
    cookies_needed: "Denne nettleseren er ikke kjent her. Tillat informasjonskapsler for nettstedet, og åpne \
        lenken til studien på nytt.",
    too_many: "Svært mange har nettopp startet fra nettverket ditt. Prøv igjen om noen minutter.",
};
