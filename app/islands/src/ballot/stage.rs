//! The ballot on screen, and the one that waits behind it.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::js_sys::Date;
use web_sys::{Element, HtmlElement};

pub struct Stage {
    element: Element,
    ahead: Option<Element>,
    shown_at: f64,
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

impl Stage {
    pub fn of_page() -> Option<Self> {
        Some(Self { element: find("[data-stage]")?.into(), ahead: None, shown_at: Date::now() })
    }

    /// Whether the ballot on screen has been answered, with nothing yet to replace it.
    pub fn is_waiting(&self) -> bool {
        self.element.has_attribute("inert")
    }

    pub fn wait(&mut self) {
        self.ahead = None;
        _ = self.element.set_attribute("inert", "");
    }

    /// The ticket of the ballot that the evaluator can answer now, or `none`.
    pub fn showing(&self) -> String {
        let ticket = self.element.first_element_child().and_then(|ballot| ballot.get_attribute("data-ballot"));
        ticket.filter(|_| !self.is_waiting()).unwrap_or_else(|| "none".into())
    }

    pub fn seconds_shown(&self) -> String {
        let milliseconds = (Date::now() - self.shown_at) as u64;
        format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
    }

    pub fn advance(&mut self) {
        match self.ahead.take() {
            Some(ballot) => self.show(&ballot),
            None => self.wait(),
        }
    }

    /// Takes in the ballots of a reply. The server leaves out the one that is on screen already.
    pub fn receive(&mut self, ballots: &str, current: &str) -> Option<()> {
        let holder = document().create_element("div").ok()?;
        holder.set_inner_html(ballots);
        self.ahead = None;
        while let Some(ballot) = holder.first_element_child() {
            ballot.remove();
            if ballot.get_attribute("data-ballot")? == current {
                self.show(&ballot);
            } else {
                self.ahead = Some(ballot);
            }
        }
        self.element.set_attribute("data-ahead", if self.ahead.is_some() { "ready" } else { "none" }).ok()
    }

    fn show(&mut self, ballot: &Element) {
        self.element.replace_children_with_node_1(ballot);
        _ = self.element.remove_attribute("inert");
        _ = self.element.remove_attribute("data-ahead");
        self.shown_at = Date::now();
        _ = find("[data-focus]").map(|article| article.focus());
    }
}

/// Moves a stepwise ballot from the question that holds `button` to the next, if there is one.
pub fn ask_next_question(button: &Element) -> Option<()> {
    let asked = button.closest("[data-step]").ok()??;
    let next = asked.next_element_sibling().filter(|next| next.has_attribute("data-step"))?;
    for attribute in ["hidden", "disabled"] {
        _ = asked.toggle_attribute(attribute);
        _ = next.toggle_attribute(attribute);
    }
    _ = next.unchecked_into::<HtmlElement>().focus();
    Some(())
}
