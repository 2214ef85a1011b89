//! Settings to and from the fields of their form.

use std::num::NonZeroU32;

use super::Fields;
use crate::settings::Settings;

impl From<&Settings> for Fields {
    fn from(settings: &Settings) -> Self {
        let number = |number: Option<NonZeroU32>| number.map(|number| number.to_string()).unwrap_or_default();
        let tick = |is_on: bool| if is_on { "on" } else { "" }.to_owned();
        let single = [
            ("title", settings.title.clone()),
            ("instructions", settings.instructions.clone()),
            ("contact", settings.contact.clone()),
            ("consent", settings.consent.clone()),
            ("content_warning", settings.content_warning.clone()),
            ("minutes", number(settings.minutes)),
            ("mode", settings.mode.to_string()),
            ("forced_choice", tick(settings.forced_choice)),
            ("votes_per_pair", number(settings.votes_per_pair)),
            ("pairs_per_evaluator", number(settings.pairs_per_evaluator)),
            ("model_pairs", tick(settings.model_pairs)),
            ("check_every", number(settings.check_every)),
            ("hold_minutes", settings.hold_minutes.to_string()),
            ("invitation_only", tick(settings.invitation_only)),
            ("completion_code", settings.completion_code.clone()),
            ("completion_url", settings.completion_url.clone()),
        ];
        let prompts = settings.voting_prompts.iter().map(|prompt| ("voting_prompts", prompt.clone()));
        Self(single.into_iter().chain(prompts).map(|(name, value)| (name.to_owned(), value)).collect())
    }
}

impl TryFrom<&Fields> for Settings {
    type Error = String;

    fn try_from(form: &Fields) -> Result<Self, String> {
        let default = Self::default();
        Ok(Self {
            title: form.get("title").into(),
            instructions: form.get("instructions").into(),
            contact: form.get("contact").into(),
            consent: form.get("consent").into(),
            content_warning: form.get("content_warning").into(),
            minutes: form.parsed("minutes")?,
            mode: form.parsed("mode")?.unwrap_or(default.mode),
            forced_choice: form.is_ticked("forced_choice"),
            votes_per_pair: form.parsed("votes_per_pair")?,
            pairs_per_evaluator: form.parsed("pairs_per_evaluator")?,
            model_pairs: form.is_ticked("model_pairs"),
            voting_prompts: form.all("voting_prompts").map(str::to_owned).collect(),
            check_every: form.parsed("check_every")?,
            hold_minutes: form.parsed("hold_minutes")?.unwrap_or(default.hold_minutes),
            invitation_only: form.is_ticked("invitation_only"),
            completion_code: form.get("completion_code").into(),
            completion_url: form.get("completion_url").into(),
        })
    }
}
