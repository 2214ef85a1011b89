//! Ballot.
