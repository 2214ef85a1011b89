//! Takes over the ballot's forms, and sends the outbox in order.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, FormData, HtmlFormElement, SubmitEvent, UrlSearchParams};

use super::outbox::Outbox;
use super::stage::{Stage, ask_next_question};
use super::transport::{Reply, exchange, pause};
use super::{Phrases, Status, keys};

const FIRST_RETRY_MS: i32 = 250;
const LONGEST_RETRY_MS: i32 = 4000;

struct Runner {
    page: String,
    phrases: Phrases,
    status: RwSignal<Status>,
    stage: Stage,
    outbox: Outbox,
    is_sending: bool,
    /// What became of the answers since the outbox was last empty. A failure is not hidden by a later success.
    outcome: Option<String>,
}

type Shared = Rc<RefCell<Runner>>;

pub fn start(page: String, phrases: Phrases, status: RwSignal<Status>) {
    let Some(mut stage) = Stage::of_page() else { return };
    let outbox = Outbox::load(&page);
    if outbox.first().is_some() {
        // The server drew this page without knowing of those answers.
        stage.wait();
        status.set(Status { text: phrases.saving.clone(), is_problem: false });
    }
    let runner =
        Rc::new(RefCell::new(Runner { page, phrases, status, stage, outbox, is_sending: false, outcome: None }));
    _ = document().body().map(|body| body.set_attribute("data-scripted", ""));
    keys::listen();
    window_event_listener(ev::click, |event| {
        // The second click of a double click would land on the next pair, unread.
        if event.detail() > 1 && matches!(event_target::<Element>(&event).closest("[data-stage] button"), Ok(Some(_))) {
            event.prevent_default();
        }
    });
    send(&runner);
    window_event_listener(ev::submit, move |event| {
        if runner.borrow_mut().take_answer(&event).is_some() {
            send(&runner);
        }
    });
}

/// Empties the outbox. With nothing in it, it asks the server once for the ballots.
fn send(runner: &Shared) {
    if std::mem::replace(&mut runner.borrow_mut().is_sending, true) {
        return;
    }
    let runner = runner.clone();
    spawn_local(async move {
        let mut delay = FIRST_RETRY_MS;
        while runner.borrow().is_sending {
            let (post, page, showing) = {
                let runner = runner.borrow();
                (runner.outbox.first(), runner.page.clone(), runner.stage.showing())
            };
            let url = post.as_ref().map_or(&page, |post| &post.action);
            if let Some(reply) = exchange(url, post.as_ref().map(|post| post.body.as_str()), &showing).await {
                runner.borrow_mut().take_reply(reply, post.is_some());
                delay = FIRST_RETRY_MS;
            } else {
                runner.borrow().report_no_reply();
                pause(delay).await;
                delay = LONGEST_RETRY_MS.min(2 * delay);
            }
        }
    });
}

impl Runner {
    fn take_answer(&mut self, event: &SubmitEvent) -> Option<()> {
        let form: HtmlFormElement = event_target(event);
        form.closest("[data-stage]").ok()??;
        let button = event.submitter().filter(|button| !button.has_attribute("hidden"))?;
        let fields =
            UrlSearchParams::new_with_str_sequence_sequence(FormData::new_with_form(&form).ok()?.as_ref()).ok()?;
        let action = form.get_attribute("action")?;
        event.prevent_default();

        let value = button.get_attribute("value").unwrap_or_default();
        if self.stage.is_waiting() || (value == "tie" && ask_next_question(&button).is_some()) {
            return None;
        }
        if let Some(name) = button.get_attribute("name") {
            fields.set(&name, &value);
        }
        if form.has_attribute("data-vote") {
            fields.set("seconds", &self.stage.seconds_shown());
            self.stage.advance();
        } else {
            self.stage.wait();
        }
        self.outbox.push(action, fields.to_string().into());
        if !self.is_sending || !self.status.read_untracked().is_problem {
            self.say(&self.phrases.saving, false);
        }
        Some(())
    }

    fn take_reply(&mut self, reply: Reply, was_post: bool) {
        let was_refused = reply.outcome == "refused";
        if was_post {
            self.outbox.remove_first();
            if self.outcome.is_none() || reply.outcome != "saved" {
                self.outcome = Some(reply.outcome);
            }
        }
        // A refused post brings no ballots, so the next round looks for them.
        if self.outbox.first().is_some() || (was_post && was_refused) {
            return;
        }
        self.is_sending = false;
        let outcome = self.outcome.take();
        match outcome.as_deref() {
            Some("saved") => self.say(&self.phrases.saved, false),
            Some("superseded") => self.say(&self.phrases.superseded, true),
            Some(_) => self.say(&self.phrases.not_saved, true),
            None => {}
        }
        match reply.current {
            Some(current) => _ = self.stage.receive(&reply.ballots, &current),
            None => {
                self.stage.wait();
                _ = window().location().replace(&format!("{}?sent={}", self.page, outcome.unwrap_or_default()));
            }
        }
    }

    fn report_no_reply(&self) {
        if self.outbox.first().is_some() {
            self.say(&self.phrases.retrying, true);
        }
    }

    fn say(&self, text: &str, is_problem: bool) {
        // Setting the same words again would make a screen reader repeat them at every retry.
        if self.status.read_untracked().text != text {
            self.status.set(Status { text: text.into(), is_problem });
        }
    }
}
