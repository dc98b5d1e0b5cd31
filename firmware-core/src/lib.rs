//! The whole behaviour of the Lights Out Arcade Box, for any microcontroller.

#![no_std]
#![cfg_attr(target_arch = "avr", feature(asm_experimental_arch))]

#[cfg(any(test, feature = "mock"))]
extern crate std;

#[cfg(any(test, feature = "mock"))]
pub mod mock;
pub mod protocol;

mod board;
mod checksum;
mod color;
mod frame;
mod levels;
mod name;
mod profile;
mod rom;
mod scheme;

pub use board::{Board, Cell};
pub use color::Color;
pub use frame::{Font, Frame, Row};
pub use levels::{BUILT_IN_LEVELS, MAX_LEVELS, built_in_levels, built_in_pack_name};
pub use name::{Name, NameError};
pub use profile::{Mark, Pack, Profile, SchemeChoice};
pub use scheme::{BUILT_IN_SCHEMES, MAX_SCHEMES, Palette, Scheme};
