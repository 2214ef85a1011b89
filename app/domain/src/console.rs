//! What the organiser's console shows.
