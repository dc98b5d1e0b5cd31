//! Lights Out algebra for any board.
#![allow(dead_code)]

mod error;
mod flip;
mod grid;
pub mod limits;
mod modular;
mod puzzle;

pub use error::Error;
pub use flip::FlipId;
pub use grid::Grid;
pub use puzzle::{Puzzle, Rule, Topology, Variant};
