mod fuzz;
mod layouts;
mod limits;
mod reading;
mod saved;
mod shapes;
mod values;
mod writing;
