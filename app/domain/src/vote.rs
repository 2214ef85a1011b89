use crate::keyword::keyword_enum;

keyword_enum! {
    Choice { A = "a", B = "b", Tie = "tie", BothBad = "both_bad" }
}

impl Choice {
    /// The index of the winning side: 0 for A, 1 for B.
    pub fn winner(self) -> Option<usize> {
        match self {
            Self::A => Some(0),
            Self::B => Some(1),
            Self::Tie | Self::BothBad => None,
        }
    }
}

keyword_enum! {
    /// In their order of weight.
    Criterion { Relevance = "relevance", Consistency = "consistency", Fluency = "fluency" }
}

impl Criterion {
    /// The criterion that decides when this one is tied.
    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

keyword_enum! {
    /// The faults that NorSumm's evaluators met.
    Fault {
        CopiesOpening = "copies_opening",
        CutOff = "cut_off",
        TooLong = "too_long",
        TooShort = "too_short",
        RepeatsPrompt = "repeats_prompt",
        RepeatsItself = "repeats_itself",
        InventedQuotation = "invented_quotation",
        PeopleMixedUp = "people_mixed_up",
        WordsMissing = "words_missing",
    }
}

impl Fault {
    /// How a side's tags are written in one cell or column.
    pub fn join(faults: &[Self]) -> String {
        let tags: Vec<&str> = faults.iter().map(|fault| fault.as_str()).collect();
        tags.join(" ")
    }

    pub fn split(tags: &str) -> Result<Vec<Self>, crate::UnknownKeyword> {
        tags.split_whitespace().map(str::parse).collect()
    }
}

keyword_enum! {
    /// How an attention check went.
    Check { Passed = "passed", Failed = "failed" }
}
