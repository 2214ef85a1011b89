use crate::keyword::keyword_enum;

/// The BCP 47 tag of a text whose language nobody gave.
pub const UNDETERMINED_LANGUAGE: &str = "und";

keyword_enum! {
    StudyState { Draft = "draft", Open = "open", Closed = "closed" }
}

keyword_enum! {
    /// Who stands behind a system's summaries.
    Kind {
        Human = "human",
        Model = "model",
        /// Known only from imported votes, until the organiser says which it is.
        Unknown = "unknown",
    }
}
