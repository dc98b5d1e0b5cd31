//! Support for the tests of the real binaries.

mod programs;
mod sandbox;
#[cfg(unix)]
mod terminal;

pub use programs::workspace_root;
pub use sandbox::{Outcome, Running, Sandbox, wait_until};
#[cfg(unix)]
pub use terminal::Terminal;
