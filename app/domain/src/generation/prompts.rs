use serde::{Deserialize, Serialize};

use super::{MAX_PROMPTS, name_problem};

/// Stands for the article in a prompt.
pub const ARTICLE: &str = "{{article}}";
const MAX_TEMPLATE_CHARACTERS: usize = 100_000;
/// A prompt's name is part of a database key, and heads a table's column.
const LONGEST_LABEL: usize = 120;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    /// The `prompt` of users' tables.
    pub name: String,
    pub template: String,
    /// The summaries' language, if not the article's.
    pub language: Option<String>,
}

impl Prompt {
    /// A prompt outside any set, which is named by its own text.
    pub fn custom(template: &str, language: Option<String>) -> Self {
        let template = normalised(template);
        let mut name = template.replace('\n', "\\n");
        if let Some((cut, _)) = name.char_indices().nth(LONGEST_LABEL) {
            let checksum = name.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
            name = format!("{}… #{checksum:08x}", &name[..cut]);
        }
        Self { name, template, language }
    }

    pub fn fill(&self, article: &str) -> String {
        self.template.replace(ARTICLE, article)
    }

    pub(super) fn problem(&self) -> Option<String> {
        let is_tag =
            |tag: &str| (2..=35).contains(&tag.len()) && tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if !self.template.contains(ARTICLE) {
            return Some(format!("the prompt {:?} must hold {ARTICLE}, which stands for the article", self.name));
        }
        if self.template.chars().count() > MAX_TEMPLATE_CHARACTERS || self.template.contains('\0') {
            return Some(format!("a prompt must be text of at most {MAX_TEMPLATE_CHARACTERS} characters"));
        }
        let bad_tag = self.language.as_deref().filter(|tag| !is_tag(tag));
        bad_tag.map(|tag| format!("{tag:?} is not a language tag such as nb, nn, en or uk"))
    }
}

/// Browsers send line breaks as CR LF, and people who know Jinja pad its braces.
fn normalised(template: &str) -> String {
    template.replace("\r\n", "\n").replace("{{ article }}", ARTICLE)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptSet {
    pub name: String,
    pub language: Option<String>,
    pub templates: Vec<String>,
}

impl PromptSet {
    /// Named `SET:1`, `SET:2` and so on.
    pub fn prompts(&self) -> Vec<Prompt> {
        let prompt = |(template, number): (&String, usize)| Prompt {
            name: format!("{}:{number}", self.name),
            template: normalised(template),
            language: self.language.clone(),
        };
        self.templates.iter().zip(1..).map(prompt).collect()
    }

    pub fn problem(&self) -> Option<String> {
        if !(1..=MAX_PROMPTS).contains(&self.templates.len()) {
            return Some(format!("a prompt set holds 1 to {MAX_PROMPTS} prompts"));
        }
        name_problem("prompt set", &self.name).or_else(|| self.prompts().iter().find_map(Prompt::problem))
    }
}
