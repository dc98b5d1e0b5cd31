//! Models.

mod dice;
pub use dice::Dice;
