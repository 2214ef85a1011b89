//! Browsing and managing a study.
