//! For the results pages, and for one self-contained file.

use blindpair_domain::results::Report;
use leptos::prelude::*;

use crate::console::parts::Table as Scrolling;
use crate::document::Stylesheet;
use crate::results::blocks::{Block, Cell, Table};
use crate::results::chart::Figure;
use crate::results::sections::{document, opening};

pub fn html(report: &Report) -> String {
    let title = format!("Results of {}", report.study);
    let parts = document(report).map(|(title, blocks)| view! { <h2>{title}</h2> {blocks_view(blocks, None)} });
    let page = view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{title.clone()}</title>
                <style inner_html=Stylesheet::Organiser.css()></style>
            </head>
            <body>
                <main class="console results">
                    <h1>{title}</h1>
                    {blocks_view(opening(report), None)}
                    {parts.collect_view()}
                </main>
            </body>
        </html>
    };
    page.to_html() + "\n"
}

/// `results` is the address of the study's results. A file has none, and so no downloads and no buttons.
pub(crate) fn blocks_view(blocks: Vec<Block>, results: Option<&str>) -> AnyView {
    let view_of = |block| match block {
        Block::Heading(title) => view! { <h3>{title}</h3> }.into_any(),
        Block::Lead(text) => view! { <p class="lead" data-finding>{text}</p> }.into_any(),
        Block::Caveat(text) => view! { <p class="warning">{text}</p> }.into_any(),
        Block::Paragraph(text) => view! { <p>{text}</p> }.into_any(),
        Block::Note(text) => view! { <p class="note">{text}</p> }.into_any(),
        Block::List(items) => {
            let items = items.into_iter().map(|item| view! { <li>{item}</li> });
            view! { <ul class="comments">{items.collect_view()}</ul> }.into_any()
        }
        Block::Table(table) => table_view(table, results),
        Block::Charts(charts) => {
            let figures = charts.into_iter().map(|chart| {
                let download = results.map(|results| format!("{results}/charts/{}", chart.name));
                view! { <Figure chart download /> }
            });
            view! { <div class="charts">{figures.collect_view()}</div> }.into_any()
        }
    };
    blocks.into_iter().map(view_of).collect_view().into_any()
}

fn table_view(Table { caption, headings, rows }: Table, results: Option<&str>) -> AnyView {
    let heading = |(column, text): (usize, String)| view! { <th scope="col" class:number={column > 0}>{text}</th> };
    let headings = headings.into_iter().enumerate().map(heading).collect_view();
    let row = |mut cells: Vec<Cell>| {
        let name = cells.remove(0).text;
        let figures = cells.into_iter().map(|cell| view! { <td class="number">{cell_view(cell, results)}</td> });
        view! { <tr><th scope="row">{name}</th>{figures.collect_view()}</tr> }
    };
    let rows = rows.into_iter().map(row).collect_view();
    let label = caption.clone();
    view! {
        <p class="caption">{caption}</p>
        <Scrolling label>
            <thead><tr>{headings}</tr></thead>
            <tbody>{rows}</tbody>
        </Scrolling>
    }
    .into_any()
}

fn cell_view(Cell { text, bold, toggles }: Cell, results: Option<&str>) -> AnyView {
    let Some(((evaluator, excluded), results)) = toggles.zip(results) else {
        return if bold { view! { <strong>{text}</strong> }.into_any() } else { text.into_any() };
    };
    let verb = if excluded { "Include" } else { "Exclude" };
    let label = format!("{verb} {evaluator}");
    view! {
        <form method="post" action=format!("{results}/evaluators")>
            <input type="hidden" name="evaluator" value=evaluator />
            {excluded.then(|| view! { <span class="badge">{text}</span>" " })}
            <button class="quiet" name="excluded" value=(!excluded).to_string() aria-label=label>{verb}</button>
        </form>
    }
    .into_any()
}
