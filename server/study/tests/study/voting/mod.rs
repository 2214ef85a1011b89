mod admission;
mod answers;
mod balance;
mod design;
mod poll;
