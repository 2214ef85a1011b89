//! Estimators for pairwise votes, without I/O.
