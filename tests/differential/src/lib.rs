//! Compiles programs with llptx and with its peers, and runs them in the simulator.

pub mod compilers;
pub mod pack;
mod peers;
pub mod programs;
pub mod random;
pub mod table;
pub mod tools;
