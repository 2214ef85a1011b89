mod console;
mod database;
mod files;
mod jobs;
mod opening;
mod results;
mod voting;
