//! Users' files, in and out of a study.
