//! Organisers and their access.
