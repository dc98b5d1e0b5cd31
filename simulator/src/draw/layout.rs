//! Where the parts of the box are, in pixels at scale 1.

use firmware_core::Cell;

use super::Spot;

pub(crate) const WIDTH: f32 = 480.0;
pub(crate) const HEIGHT: f32 = 680.0;

pub(super) const CASE: [Spot; 2] = [Spot::new(14.0, 12.0), Spot::new(466.0, 664.0)];
pub(super) const FACE: [Spot; 2] = [Spot::new(30.0, 28.0), Spot::new(450.0, 648.0)];
pub(super) const GLASS: [Spot; 2] = [Spot::new(48.0, 72.0), Spot::new(432.0, 236.0)];

pub(super) const BUTTON_RADIUS: f32 = 39.0;

pub(super) fn button_center(cell: Cell) -> Spot {
    Spot::new(
        96.0 + 96.0 * f32::from(cell.column()),
        298.0 + 96.0 * f32::from(cell.row()),
    )
}

/// The button at `spot`.
#[cfg(feature = "window")]
pub(crate) fn button_at(spot: Spot) -> Option<Cell> {
    Cell::all().find(|&cell| (spot - button_center(cell)).length() <= BUTTON_RADIUS + 3.0)
}

pub(super) fn digit_center(row: usize, column: usize) -> Spot {
    Spot::new(81.0 + 45.0 * column as f32, 117.0 + 74.0 * row as f32)
}
