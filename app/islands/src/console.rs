//! Islands of the organiser's and writer's pages.
