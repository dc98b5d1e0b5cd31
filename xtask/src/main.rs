//! Runs, tests, builds, flashes and measures the project.

fn main() {}
