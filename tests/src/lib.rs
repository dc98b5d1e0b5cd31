//! Support for the tests of the real binaries.

mod programs;
mod sandbox;

pub use programs::workspace_root;
pub use sandbox::{Outcome, Running, Sandbox, wait_until};
