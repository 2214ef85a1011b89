mod admission;
mod answers;
mod balance;
mod design;
pub mod poll;
