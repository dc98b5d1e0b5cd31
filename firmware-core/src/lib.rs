//! The whole behaviour of the Lights Out Arcade Box, for any microcontroller: no `std`, no heap.
//!
//! - To run it on a chip, give [`Firmware`] some [`Peripherals`], built with the [`drivers`].
//! - To talk to a box, use the [`protocol`] and the types that it carries.
//! - To test against it on a PC, turn on the `mock` feature and start with `mock::PcMachine`.

#![no_std]
#![cfg_attr(target_arch = "avr", feature(asm_experimental_arch))]

#[cfg(any(test, feature = "mock"))]
extern crate std;

pub mod drivers;
#[cfg(any(test, feature = "mock"))]
pub mod mock;
pub mod protocol;

mod board;
mod checksum;
mod color;
mod contacts;
mod debounce;
mod digits;
mod firmware;
mod font;
mod frame;
mod levels;
mod lights;
mod link;
mod name;
mod peripherals;
mod profile;
mod random;
mod rom;
mod saved;
mod scheme;
mod screens;
mod store;

pub use board::{Board, Cell};
pub use color::Color;
pub use digits::show_on_its_own;
pub use firmware::Firmware;
pub use frame::{Font, Frame, Row};
pub use levels::{BUILT_IN_LEVELS, MAX_LEVELS, built_in_levels, built_in_pack_name};
pub use name::{Name, NameError};
pub use peripherals::{
    Clock, Eeprom, LedStrand, Max6954, Mcp23017, Noise, Peripherals, Platform, Serial,
};
pub use profile::{Mark, Pack, Profile, SchemeChoice};
pub use scheme::{BUILT_IN_SCHEMES, MAX_SCHEMES, Palette, Scheme};
