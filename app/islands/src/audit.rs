//! The audit's threshold, whose count follows the slider.

use leptos::prelude::*;

/// `kept` counts the summaries that reach each threshold from 0 to 1, in even steps.
#[island]
pub fn Threshold(threshold: f64, kept: Vec<u32>, total: u32) -> impl IntoView {
    let steps = kept.len().saturating_sub(1).max(1) as f64;
    let (value, is_live) = (RwSignal::new(threshold), RwSignal::new(false));
    Effect::new(move || is_live.set(true));
    let follow = move |event| {
        if let Ok(typed) = event_target_value(&event).parse::<f64>() {
            value.set(typed.clamp(0.0, 1.0));
        }
    };
    let count = move || {
        let kept = kept.get((value.get() * steps).round() as usize).copied().unwrap_or(0);
        format!("keeps {kept} of {total} summaries ({}%)", u64::from(kept) * 100 / u64::from(total.max(1)))
    };
    let (step, start) = (steps.recip().to_string(), threshold.to_string());
    let slid = RwSignal::new(start.clone());
    view! {
        <input
            type="range"
            aria-label="Threshold slider"
            min="0"
            max="1"
            step=step.clone()
            hidden=move || !is_live.get()
            prop:value=move || value.get()
            on:input=move |event| {
                slid.set(event_target_value(&event));
                follow(event);
            }
        />
        <label>
            "A threshold of "
            <input type="number" name="threshold" min="0" max="1" step=step required value=start prop:value=slid on:input=follow />
        </label>
        " "
        <output>{count}</output>
    }
}
