//! Commands, routes and the job worker.
