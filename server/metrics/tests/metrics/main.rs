mod consistency;
mod flags;
mod overlap;
mod text;
