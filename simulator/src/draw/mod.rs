//! Draws the box.
//!
//! Light adds up, so everything is mixed as linear light and turned into sRGB last. The cabinet,
//! a button and each segment are shaded once, with smooth edges, at the scale asked for. Drawing a
//! frame only tints and adds those sprites, and only in the tiles that have changed.

mod button;
mod cabinet;
mod digit;
mod geometry;
pub(crate) mod layout;
pub(crate) mod lettering;
pub(crate) mod light;
mod picture;
mod scale;
mod sprite;

pub(crate) use cabinet::BACKDROP;
pub(crate) use digit::segment_light;
pub(crate) use geometry::Spot;
#[cfg(feature = "window")]
pub(crate) use geometry::{coverage, rounded_box};
pub use picture::Picture;
pub use scale::{Scale, ScaleError};
