use blindpair_domain::Kind;
use blindpair_domain::console::corpus::Lengths;
use blindpair_domain::console::{Frame, Latest};
use leptos::prelude::*;

use super::{CorpusPage, nothing_yet};
use crate::console::parts::{Table, Working, grouped, head};

#[component]
pub fn LengthsPage(frame: Frame, lengths: Latest<Vec<Lengths>>) -> impl IntoView {
    let body = match lengths.value {
        None => view! { <Working what="Counting sentences and words." /> }.into_any(),
        Some(rows) if rows.is_empty() => nothing_yet(&frame.path, "summaries"),
        Some(rows) => view! { <p class="lead">{finding(&rows)}</p> {box_plots(&rows)} {table(rows)} }.into_any(),
    };
    view! { <CorpusPage frame current="Statistics" live=!lengths.is_current><div data-live="">{body}</div></CorpusPage> }.into_any()
}

fn finding(rows: &[Lengths]) -> String {
    let mean = |kind| {
        let of_kind = rows.iter().filter(|row| row.kind == kind);
        let (words, summaries) = of_kind.fold((0, 0), |sum, row| (sum.0 + row.words, sum.1 + row.summaries));
        (summaries > 0).then(|| words as f64 / summaries as f64)
    };
    match (mean(Kind::Human), mean(Kind::Model)) {
        (Some(human), Some(model)) => {
            format!("People's summaries have {human:.0} words on average, and the models' {model:.0}.")
        }
        (Some(human), None) => format!("People's summaries have {human:.0} words on average."),
        (None, Some(model)) => format!("The models' summaries have {model:.0} words on average."),
        (None, None) => "The lengths of each system's summaries.".into(),
    }
}

/// Each row is a drawing of its own, placed in percentages, so that labels wrap and keep their size on a phone.
fn box_plots(rows: &[Lengths]) -> AnyView {
    const STEPS: u32 = 4;
    let longest = rows.iter().map(|row| row.spread[4]).fold(1.0, f64::max);
    let step = (longest / f64::from(STEPS) / 10.0).ceil() * 10.0;
    let share = |words: f64| format!("{:.2}%", 100.0 * words / (step * f64::from(STEPS)));
    let ticks = || (0..=STEPS).map(|number| f64::from(number) * step);
    let plots = rows.iter().map(|row| {
        let [least, lower, median, upper, greatest] = row.spread;
        let spoken = format!("From {least} to {greatest} words, with quartiles {lower}, {median} and {upper}");
        view! {
            <span>{format!("{} · {}", row.system, row.language)}</span>
            <svg role="img" aria-label=spoken height="30" class:filled=row.kind == Kind::Human>
                {ticks().map(|tick| view! { <line class="grid" x1=share(tick) x2=share(tick) y2="30" /> }).collect_view()}
                <line x1=share(least) x2=share(greatest) y1="15" y2="15" />
                <rect x=share(lower) width=share(upper - lower) y="6" height="18" />
                <line class="median" x1=share(median) x2=share(median) y1="6" y2="24" />
            </svg>
        }
    });
    view! {
        <figure class="box-plots">
            {plots.collect_view()}
            <span></span>
            <svg aria-hidden="true" height="22">
                {ticks().map(|tick| view! { <text x=share(tick) y="16">{tick}</text> }).collect_view()}
            </svg>
            <figcaption>
                "Words in a summary: the shortest, the quartiles and the longest. People's boxes are shaded. "
                "Empty outputs are left out."
            </figcaption>
        </figure>
    }
    .into_any()
}

fn table(rows: Vec<Lengths>) -> AnyView {
    let rows = rows.into_iter().map(|row| {
        let totals = [row.summaries, row.sentences, row.words].map(grouped);
        let means =
            [row.sentences, row.words, row.characters].map(|sum| format!("{:.1}", sum as f64 / row.summaries as f64));
        let cells = totals.into_iter().chain(means).map(|cell| view! { <td class="number">{cell}</td> });
        view! { <tr><th scope="row">{row.system}</th><td>{row.language}</td>{cells.collect_view()}</tr> }
    });
    let columns = [
        "System",
        "Language",
        "#Summaries",
        "#Sentences",
        "#Words",
        "#Mean sentences",
        "#Mean words",
        "#Mean characters",
    ];
    view! { <Table label="Corpus statistics">{head(&columns)} <tbody>{rows.collect_view()}</tbody></Table> }.into_any()
}
