//! How large the box is drawn.

use std::fmt;
use std::str::FromStr;

use embedded_graphics::prelude::Point;

use super::Spot;

/// Pixels for each unit of the layout, from 0.5 to 8. The default, 1, gives 480 by 680 pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(f32);

impl Scale {
    pub(crate) fn factor(self) -> f32 {
        self.0
    }

    #[must_use]
    pub(crate) fn times(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }

    /// The nearest whole number of pixels.
    pub(crate) fn pixels(self, units: f32) -> i32 {
        (units * self.0).round() as i32
    }

    /// The corner of a pixel nearest to `spot`.
    pub(crate) fn point(self, spot: Spot) -> Point {
        Point::new(self.pixels(spot.x), self.pixels(spot.y))
    }

    /// The middle of a pixel.
    pub(crate) fn spot(self, pixel: Point) -> Spot {
        Spot::new(
            (pixel.x as f32 + 0.5) / self.0,
            (pixel.y as f32 + 0.5) / self.0,
        )
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl FromStr for Scale {
    type Err = ScaleError;

    fn from_str(text: &str) -> Result<Self, ScaleError> {
        let factor = text
            .parse()
            .ok()
            .filter(|factor| (0.5..=8.0).contains(factor));
        factor.map(Self).ok_or(ScaleError)
    }
}

/// Text that is not a [`Scale`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScaleError;

impl fmt::Display for ScaleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected a number from 0.5 to 8")
    }
}

impl std::error::Error for ScaleError {}
