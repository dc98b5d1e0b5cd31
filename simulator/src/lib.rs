//! The Lights Out Arcade Box in a window, a terminal or a script.
//!
//! There is no game logic here. A machine runs the firmware against the chip models of
//! [`firmware_core::mock`], and the simulator shows what those have latched. [`main`] is the whole
//! command, and [`Picture`] draws a panel as the window does.
//!
//! Every input is an `Action` applied to a `Rig`, which is a machine with its instruments. A script
//! drives the rig in simulated time; a `Session` drives it in real time, for a view or for none.

#[cfg(feature = "avr")]
pub mod avr;

mod action;
mod camera;
mod cli;
mod console;
mod draw;
mod eeprom_file;
mod failure;
mod files;
mod inspector;
mod live;
mod panel_text;
mod processor;
mod rig;
mod run;
mod script;
mod serial;
mod setup;
mod stop;
mod styled;
mod terminal;
mod trace;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use clap::Parser;

pub use draw::{Picture, Scale, ScaleError};

/// Runs the `simulator` command with this process's arguments.
pub fn main() -> ExitCode {
    match run::run(&cli::Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::say(&format!("error: {error:#}"));
            failure::exit_status(&error).into()
        }
    }
}
