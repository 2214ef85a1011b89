use crate::keyword::keyword_enum;

keyword_enum! {
    /// What a column of an imported file holds.
    Role {
        Ignore = "ignore",
        ArticleId = "article_id",
        Article = "article",
        Title = "title",
Url = "url",
        ArticleLanguage = "article_language",
        System = "system",
        Kind = "kind",
        Summary = "summary",
        HumanSummary = "human_summary",
        ModelSummary = "model_summary",
        SystemSummary = "system_summary",
        Language = "language",
        Prompt = "prompt",
        Withheld = "withheld",
        Generation = "generation",
        Evaluator = "evaluator",
        SystemA = "system_a",
        SystemB = "system_b",
        KindA = "kind_a",
        KindB = "kind_b",
        Choice = "choice",
        Winner = "winner",
        Criterion = "criterion",
        PromptA = "prompt_a",
        PromptB = "prompt_b",
        Seconds = "seconds",
        VotedAt = "voted_at",
        FaultsA = "faults_a",
        FaultsB = "faults_b",
        Comment = "comment",
        Check = "check",
        Excluded = "excluded",
        Simulated = "simulated",
        Metric = "metric",
        Value = "value",
        MetricValue = "metric_value",
        Signature = "signature",
        Reference = "reference_system",
    }
}

impl Role {
    /// Several columns may have such a role, as each is named after its own system or metric.
    pub fn is_repeatable(self) -> bool {
        matches!(self, Self::Ignore | Self::HumanSummary | Self::ModelSummary | Self::SystemSummary | Self::MetricValue)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Ignore => "Not imported",
            Self::ArticleId => "Article’s id",
            Self::Article => "Article’s text",
            Self::Title => "Article’s title",
            Self::Url => "Article’s address",
            Self::ArticleLanguage => "Article’s language",
            Self::System => "System",
            Self::Kind => "System’s kind: human or model",
            Self::Summary => "Summary by the row’s system",
            Self::HumanSummary => "Summary by a person, named after the column",
            Self::ModelSummary => "Summary by a model, named after the column",
            Self::SystemSummary => "Summary by a system, named after the column",
            Self::Language => "Summary’s language",
            Self::Prompt => "Prompt",
            Self::Withheld => "Withheld from voting",
            Self::Generation => "How the summary was generated",
            Self::Evaluator => "Evaluator",
            Self::SystemA => "System on side A",
            Self::SystemB => "System on side B",
            Self::KindA => "Kind of side A’s system",
            Self::KindB => "Kind of side B’s system",
            Self::Choice => "Side chosen",
            Self::Winner => "Winning side or system",
            Self::Criterion => "Deciding criterion",
            Self::PromptA => "Prompt of side A",
            Self::PromptB => "Prompt of side B",
            Self::Seconds => "Seconds taken",
            Self::VotedAt => "Time of the vote",
            Self::FaultsA => "Faults of side A",
            Self::FaultsB => "Faults of side B",
            Self::Comment => "Comment",
            Self::Check => "Attention check",
            Self::Excluded => "Evaluator is excluded",
            Self::Simulated => "Vote is simulated",
            Self::Metric => "Metric",
            Self::Value => "Score by the row’s metric",
            Self::MetricValue => "Score by a metric, named after the column",
            Self::Signature => "Score’s signature",
            Self::Reference => "System that wrote the reference",
        }
    }
}
