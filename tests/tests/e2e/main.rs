//! End-to-end tests of the real binaries.

mod puzzles;
mod simulator;
