//! What the corpus audit shows.
