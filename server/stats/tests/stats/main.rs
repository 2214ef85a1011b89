mod oracles;
mod ranking;
mod simulations;
