//! One request of one evaluator, under the study's lock: what they sent, then what they see next.

use blindpair_domain::EvaluatorId;
use blindpair_domain::ballot::{Answer, Outcome, SkipReason, Ticket};
use blindpair_domain::settings::Settings;
use sqlx::AnyConnection;

use super::ballots::{State, StoredBallot};
use super::ledger::Ledger;
use super::participant::Participant;
use super::round::Changes;
use super::texts::Dealt;
use crate::Result;

/// Until their first vote an evaluator holds pairs only this long, so that idle visitors cannot tie them all up.
const FIRST_HOLD_MINUTES: u32 = 5;

#[derive(Debug, Clone)]
pub enum Action {
    Look,
    Vote(Answer),
    Skip(Ticket, SkipReason),
    Undo(Ticket),
    /// Deletes the evaluator and all their votes.
    Withdraw,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub outcome: Outcome,
    /// The current ballot and any after it. Empty when the evaluator is done, or the study closed.
    pub ballots: Vec<Dealt>,
    pub answered: u32,
    pub undo: Option<Ticket>,
}

impl Reply {
    pub(super) fn without_evaluator(outcome: Outcome) -> Self {
        Self { outcome, ballots: Vec::new(), answered: 0, undo: None }
    }
}

pub(super) struct Request {
    pub evaluator: EvaluatorId,
    pub action: Action,
    /// How many unanswered ballots the evaluator should have afterwards.
    pub ballots: usize,
}

pub(super) struct Visit<'a> {
    pub tx: &'a mut AnyConnection,
    pub ledger: &'a mut Ledger,
    pub changes: &'a mut Changes,
    pub settings: &'a Settings,
    pub is_open: bool,
    pub participant: Participant,
    /// The evaluator's unanswered ballots, the current one first.
    pub open: Vec<StoredBallot>,
    pub now: i64,
}

pub(super) async fn serve(mut visit: Visit<'_>, request: &Request) -> Result<Reply> {
    let before = visit.participant.clone();
    let was_current = visit.open.first().map(|ballot| ballot.id);

    let outcome = match &request.action {
        Action::Look => Outcome::Saved,
        Action::Vote(answer) => visit.vote(answer).await?,
        Action::Skip(ticket, reason) => visit.skip(*ticket, *reason).await?,
        Action::Undo(ticket) => visit.undo(*ticket).await?,
        Action::Withdraw => return visit.withdraw().await.map(Reply::without_evaluator),
    };
    if visit.is_open {
        visit.void_withheld().await?;
        visit.top_up(request.ballots).await?;
    }
    if visit.open.first().map(|ballot| ballot.id) != was_current {
        visit.start_clock();
    }
    if visit.participant != before {
        visit.changes.participants.push(visit.participant.clone());
    }
    Ok(visit.reply(outcome, request.ballots))
}

impl Visit<'_> {
    async fn void_withheld(&mut self) -> Result<()> {
        let withheld: Vec<_> = self.open.extract_if(.., |ballot| ballot.active == 0).collect();
        for ballot in withheld {
            self.put_aside(ballot, State::Void).await?;
        }
        Ok(())
    }

    pub(super) async fn put_aside(&mut self, mut ballot: StoredBallot, state: State) -> Result<()> {
        ballot.state = state;
        if ballot.decoy.is_none() {
            self.participant.lean -= ballot.lean();
        }
        self.ledger.count(self.tx, &mut ballot, false).await?;
        self.changes.store(ballot);
        Ok(())
    }

    async fn top_up(&mut self, ballots: usize) -> Result<()> {
        let allowed = i64::from(self.settings.ballots_out_of(u32::MAX)) - self.participant.answered;
        while self.open.len() < ballots && (self.open.len() as i64) < allowed {
            let Some(ballot) = self.deal().await? else { break };
            self.open.push(ballot);
            self.renew_hold();
        }
        Ok(())
    }

    fn start_clock(&mut self) {
        self.participant.shown_at = self.now;
        self.renew_hold();
    }

    fn renew_hold(&mut self) {
        let full = self.settings.hold_minutes.get();
        let minutes = if self.participant.answered == 0 { full.min(FIRST_HOLD_MINUTES) } else { full };
        self.participant.held_until = (!self.open.is_empty()).then(|| self.now + i64::from(minutes) * 60_000);
    }

    fn reply(&self, outcome: Outcome, ballots: usize) -> Reply {
        let answered = self.participant.answered as u32;
        if !self.is_open {
            return Reply { outcome, ballots: Vec::new(), answered, undo: None };
        }
        let skipped = self.participant.dealt - self.participant.answered - self.open.len() as i64;
        let total = self.settings.ballots_out_of((self.participant.articles - skipped).max(0) as u32);
        let undo = self.participant.last_vote();
        let undos = std::iter::once(undo).chain(self.open.iter().map(|ballot| Some(ballot.ticket())));
        let dealt =
            (self.open.iter().take(ballots).zip(answered + 1..).zip(undos)).map(|((ballot, number), undo)| Dealt {
                ticket: ballot.ticket(),
                number,
                total: total.max(number),
                undo,
                article: ballot.pair.article_id,
                summaries: ballot.summaries(),
            });
        Reply { outcome, ballots: dealt.collect(), answered, undo }
    }
}
