//! Talks to the Lights Out Arcade Box over its serial line, and is the `host-tool` command.
#![allow(dead_code)]

mod cli;
mod error;
mod files;
mod interrupt;
mod output;
mod screen;

pub use cli::run;
