use blindpair_domain::ballot::SkipReason;
use blindpair_domain::{Choice, Criterion, Fault};

use super::{Messages, Wording};

pub static MESSAGES: Messages = Messages {
    tag: "en",
    own_name: "English",
    title: "Which summary is better?",
    menu: "Menu",
    page_language: "Language of this page",
    use_shortcuts: "Keyboard shortcuts",
    preview: "Preview: no vote is counted.",
    leave_preview: "End the preview",

    task: "You will read an article and two summaries of it, and choose the better one. You are not \
        told who wrote them.",
    criteria_order: "Judge in this order. A later criterion decides only when the earlier ones are level.",
    criterion: |criterion| match criterion {
        Criterion::Relevance => Wording {
            name: "Relevance",
            meaning: "It picks what matters in the article.",
            question: "Which is better at picking what matters?",
        },
        Criterion::Consistency => Wording {
            name: "Consistency",
            meaning: "All that it states follows from the article.",
            question: "Which keeps closer to the article’s facts?",
        },
        Criterion::Fluency => Wording {
            name: "Fluency",
            meaning: "Its sentences are well formed.",
            question: "Which has the better formed sentences?",
        },
    },
    duration: |pairs, minutes| {
        let unit = if pairs == 1 { "pair" } else { "pairs" };
        format!("Up to {pairs} {unit}, about {minutes} min in all. You can stop at any time and go on later.")
    },
    open_ended: "A pair takes about two minutes. Do as many as you like: every vote helps, and you can go \
        on later.",
    content_warning: "Content warning",
    consent: "Consent",
    contact: "Contact",
    privacy: "Your name, e-mail and IP address are not stored. A cookie keeps your place. You can \
        withdraw at any time, which deletes your votes.",
    participant_id_kept: "The participant id in your link is stored with your votes.",
    reading_languages: "Show me summaries in",
    start: "Start",
    agree_and_start: "I agree. Start",

    pair: |number| format!("Pair {number}"),
    pair_of: |number, total| format!("Pair {number} of {total}"),
    article: "Article",
    summary: "Summary",
    show: "Show",
    which_is_better: "Your choice",
    choice: |choice| match choice {
        Choice::A => "A is better",
        Choice::B => "B is better",
        Choice::Tie => "Equally good",
        Choice::BothBad => "Both bad",
    },
    decided_by: "What decided? (optional)",
    clear: "Clear",
    notes: "Notes",
    faults_in: "Faults in",
    fault: |fault| match fault {
        Fault::CopiesOpening => "Copies the opening",
        Fault::CutOff => "Cut off",
        Fault::TooLong => "Too long",
        Fault::TooShort => "Too short",
        Fault::RepeatsPrompt => "Repeats the task",
        Fault::RepeatsItself => "Repeats itself",
        Fault::InventedQuotation => "Invented quotation",
        Fault::PeopleMixedUp => "People mixed up",
        Fault::WordsMissing => "Words missing",
    },
    comment: "Comment",
    notes_go_with_choice: "Notes are optional, and are saved with your choice.",
    skip: "Skip",
    why_skip: "Why skip this pair?",
    skip_reason: |reason| match reason {
        SkipReason::Language => "I cannot read the language",
        SkipReason::Distressing => "The subject is distressing",
        SkipReason::Broken => "Something is wrong with the texts",
        SkipReason::Other => "Another reason",
    },
    undo: "Undo",

    saving: "Saving…",
    saved: "Saved",
    retrying: "Not saved yet: the server cannot be reached. Keep this page open, and it will be sent \
        again.",
    superseded: "Not saved: that pair had been answered or undone elsewhere.",
    not_saved: "Your last answer was not saved.",

    thanks: "Thank you",
    votes_saved: |votes| format!("Votes saved: {votes}."),
    no_more_pairs: "There are no more pairs for you.",
    completion_code: "Your completion code",
    complete: "Register that you have finished",
    undo_last_vote: "Undo my last vote",

    about: "Instructions, other devices and withdrawing",
    back_to_pairs: "Back to the pairs",
    other_device: "Go on from another device",
    other_device_how: "Open this link there. Keep it to yourself: whoever has it can vote and withdraw as you.",
    withdraw: "Withdraw from the study",
    withdraw_how: "This deletes all your votes and comments, and cannot be undone.",
    withdraw_confirm: "Delete my votes",
    withdrawn: "You have withdrawn, and your votes are deleted.",

    not_open: "Voting has not started yet. Please come back later.",
    closed: "Voting has closed. Thank you for your interest.",
    invitation_needed: "This study is by invitation. Please use the personal link that you were sent.",
    participant_id_taken: "This participant id has started already. Go on in the same browser, or with the link \
        that its menu gives.",
    link_expired: "This personal link no longer works.",
    cookies_needed: "This browser is not known here. Allow cookies for this site, and open the study’s link \
        again.",
    too_many: "Very many people have just started from your network. Please try again in a few minutes.",
};
