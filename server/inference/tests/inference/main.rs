mod encoding;
mod generation;
