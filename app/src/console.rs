//! The organiser's console.
