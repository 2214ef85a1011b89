//! The ballot's forms. `aria-keyshortcuts` is also where the island looks up a key.

use blindpair_domain::ballot::{Answer, MAX_COMMENT_CHARACTERS, SkipReason, Ticket};
use blindpair_domain::settings::Mode;
use blindpair_domain::{Choice, Criterion, Fault};
use leptos::prelude::*;

use super::frame::Venue;
use crate::i18n::Messages;
use crate::widgets::TextArea;

#[component]
pub(super) fn VoteForm(venue: Venue, ticket: Ticket, draft: Option<Answer>) -> impl IntoView {
    let text = venue.text;
    let draft = draft.unwrap_or_else(|| Answer::new(ticket, Choice::Tie));
    let forced = venue.settings.forced_choice;
    let questions = match venue.settings.mode {
        Mode::Quick => view! {
            <DecidingCriterion text />
            <Choices text tie=!forced both_bad=!forced />
        }
        .into_any(),
        Mode::Stepwise => {
            let asked = draft.criterion.unwrap_or(Criterion::Relevance);
            let step = |&criterion: &Criterion| view! { <Step text criterion forced is_asked={criterion == asked} /> };
            Criterion::ALL.iter().map(step).collect_view().into_any()
        }
    };
    view! {
        <form class="vote" data-vote="" method="post" action=venue.to("vote") autocomplete="off">
            <input type="hidden" name="ticket" value=ticket.to_string() />
            // Enter on a checkbox presses a form's first button. This one does nothing, so that it is not a vote for A.
            <button hidden formmethod="dialog"></button>
            {questions}
            <Notes text draft />
        </form>
    }
    .into_any()
}

#[component]
fn Choices(text: &'static Messages, tie: bool, both_bad: bool) -> impl IntoView {
    let offered =
        [(Choice::A, "A", true), (Choice::Tie, "T", tie), (Choice::BothBad, "X", both_bad), (Choice::B, "B", true)];
    let button = |(choice, key, _): (Choice, &'static str, bool)| {
        let class = choice.winner().map(|_| "primary");
        view! {
            <button name="choice" value=choice.as_str() class=class aria-keyshortcuts=key>
                {(text.choice)(choice)}
                <Key key />
            </button>
        }
    };
    view! {
        <div class="choices" role="group" aria-label=text.which_is_better>
            {offered.into_iter().filter(|choice| choice.2).map(button).collect_view()}
        </div>
    }
}

/// The criteria in their order, each of which can be tapped as the one that decided.
#[component]
fn DecidingCriterion(text: &'static Messages) -> impl IntoView {
    let chip = |(&criterion, key): (&Criterion, u8)| {
        view! {
            <label>
                <input type="radio" name="criterion" value=criterion.as_str() aria-keyshortcuts=key />
                <span>{format!("{key}. {}", (text.criterion)(criterion).name)}</span>
            </label>
        }
    };
    view! {
        <div class="deciding" role="radiogroup" aria-labelledby="deciding-label">
            <span id="deciding-label">{text.decided_by}</span>
            {Criterion::ALL.iter().zip(1..).map(chip).collect_view()}
            <label class="clear">
                <input type="radio" name="criterion" value="" aria-label=text.clear aria-keyshortcuts="0" />
                <span aria-hidden="true">"×"</span>
            </label>
        </div>
    }
}

/// One question of a stepwise ballot. All three are sent, so that scripts can move on without asking the server.
#[component]
fn Step(text: &'static Messages, criterion: Criterion, forced: bool, is_asked: bool) -> impl IntoView {
    let wording = (text.criterion)(criterion);
    let place = format!("{}/{} {}", criterion as usize + 1, Criterion::ALL.len(), wording.name);
    view! {
        <fieldset class="step" data-step="" tabindex="-1" hidden=!is_asked disabled=!is_asked>
            <legend><strong>{place}</strong>" "{wording.question}</legend>
            <input type="hidden" name="criterion" value=criterion.as_str() />
            <Choices text tie={!forced || criterion.next().is_some()} both_bad=!forced />
        </fieldset>
    }
}

#[component]
fn Notes(text: &'static Messages, draft: Answer) -> impl IntoView {
    view! {
        <details class="notes" name="panel">
            <summary aria-keyshortcuts="N">{text.notes}<Key key="N" /></summary>
            <div class="panel">
                <Faults text side="A" name="faults_a" ticked=draft.faults_a />
                <Faults text side="B" name="faults_b" ticked=draft.faults_b />
                <label class="comment">
                    <strong>{text.comment}</strong>
                    <TextArea name="comment" value=draft.comment attr:rows="2" attr:maxlength=MAX_COMMENT_CHARACTERS />
                </label>
                <p class="muted small">{text.notes_go_with_choice}</p>
            </div>
        </details>
    }
}

#[component]
fn Faults(text: &'static Messages, side: &'static str, name: &'static str, ticked: Vec<Fault>) -> impl IntoView {
    let option = |fault: &Fault| {
        view! {
            <label class="option">
                <input type="checkbox" name=name value=fault.as_str() checked=ticked.contains(fault) />
                {(text.fault)(*fault)}
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{format!("{} {side}", text.faults_in)}</legend>
            {Fault::ALL.iter().map(option).collect_view()}
        </fieldset>
    }
}

#[component]
pub(super) fn SkipForm(venue: Venue, ticket: Ticket) -> impl IntoView {
    let text = venue.text;
    let button = |&reason: &SkipReason| view! { <button name="reason" value=reason.as_str()>{(text.skip_reason)(reason)}</button> };
    view! {
        <details class="skip" name="panel">
            <summary aria-keyshortcuts="S">{text.skip}<Key key="S" /></summary>
            <form class="panel" data-skip="" method="post" action=venue.to("skip")>
                <input type="hidden" name="ticket" value=ticket.to_string() />
                <strong>{text.why_skip}</strong>
                {SkipReason::ALL.iter().map(button).collect_view()}
            </form>
        </details>
    }
}

#[component]
pub(super) fn UndoForm(venue: Venue, ticket: Ticket, label: &'static str) -> impl IntoView {
    view! {
        <form class="undo" data-undo="" method="post" action=venue.to("undo")>
            <input type="hidden" name="ticket" value=ticket.to_string() />
            <button class="plain" aria-keyshortcuts="U">{label}<Key key="U" /></button>
        </form>
    }
}

#[component]
fn Key(key: &'static str) -> impl IntoView {
    view! { <kbd class="scripted" aria-hidden="true">{key}</kbd> }
}
