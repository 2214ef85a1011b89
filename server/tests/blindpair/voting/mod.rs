mod forms;
mod guards;
pub mod sample;
