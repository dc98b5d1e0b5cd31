//! The display and the buttons in characters, as large as the terminal allows.

use embedded_graphics::pixelcolor::RgbColor;
use firmware_core::mock::{Digit, Panel};
use firmware_core::{Cell, Color};

use super::grid::{Grid, Mark, Rgb};
use crate::draw::light::Light;
use crate::draw::segment_light;
use crate::live::BUTTON_KEYS;
use crate::panel_text::{DIGIT_COLUMNS, DIGIT_ROWS, digit_shape};

const FULL_COLUMNS: usize = 8 * DIGIT_COLUMNS + 3;
const SMALL_COLUMNS: usize = 20;

const FACE: Rgb = [0x0C, 0x0C, 0x10];
const GLASS: Rgb = [0x14, 0x04, 0x05];
const UNLIT_SEGMENT: Rgb = [0x2E, 0x0E, 0x10];

/// Blocks that fill a character from the bottom, in eighths.
const LOWER_BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Where the parts of the box are.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Whether the digits are drawn in segments, or only written.
    full: bool,
    /// The rows that the display takes.
    display_rows: usize,
    /// The rows and columns from one button to the next.
    button_rows: usize,
    button_columns: usize,
}

impl Face {
    /// The largest face that fits. It gives way to `beside` columns of text unless that is the
    /// legend, which matters less than the segments do.
    pub(super) fn fitting(columns: usize, rows: usize, beside: usize) -> Self {
        let beside = if beside > super::LEGEND_COLUMNS {
            beside
        } else {
            0
        };
        let full = columns >= FULL_COLUMNS + beside && rows >= 2 * DIGIT_ROWS + 10;
        let display_rows = if full { 2 * DIGIT_ROWS + 2 } else { 3 };
        let button_rows =
            (rows.saturating_sub(display_rows) / 4).clamp(1, if full { 5 } else { 2 });
        let button_columns = if full {
            (2 * button_rows + 3).min(11)
        } else {
            SMALL_COLUMNS / 4
        };
        Self {
            full,
            display_rows,
            button_rows,
            button_columns,
        }
    }

    pub(super) fn columns(self) -> usize {
        if self.full {
            FULL_COLUMNS
        } else {
            SMALL_COLUMNS
        }
    }

    pub(super) fn rows(self) -> usize {
        self.display_rows + 4 * self.button_rows
    }

    pub(super) fn button_at(self, column: usize, row: usize) -> Option<Cell> {
        let column = column.checked_sub(self.margin())? / self.button_columns;
        let row = row.checked_sub(self.display_rows)? / self.button_rows;
        (column < 4 && row < 4).then(|| Cell::at(column as u8, row as u8))
    }

    pub(super) fn draw(self, panel: &Panel, has_color: bool, grid: &mut Grid) {
        for row in 0..self.rows() {
            let paper = if row + usize::from(!self.full) < self.display_rows {
                GLASS
            } else {
                FACE
            };
            (0..self.columns()).for_each(|column| grid.put(column, row, Mark::plain(paper)));
        }
        for (row, digits) in panel.rows.iter().enumerate() {
            if self.full {
                draw_segments(digits, row * (DIGIT_ROWS + 1), has_color, grid);
                continue;
            }
            let ink = segment_color(digits[0].duty);
            for (column, character) in panel.text(row).chars().enumerate() {
                grid.put(
                    5 + column,
                    row,
                    Mark {
                        character,
                        ink,
                        paper: GLASS,
                    },
                );
            }
        }
        for (cell, key) in Cell::all().zip(BUTTON_KEYS.chars()) {
            self.draw_button(cell, key.to_ascii_uppercase(), panel, has_color, grid);
        }
    }

    fn margin(self) -> usize {
        (self.columns() - 4 * self.button_columns) / 2
    }

    fn draw_button(self, cell: Cell, key: char, panel: &Panel, has_color: bool, grid: &mut Grid) {
        let left = self.margin() + usize::from(cell.column()) * self.button_columns;
        let top = self.display_rows + usize::from(cell.row()) * self.button_rows;
        let (width, height) = (self.button_columns as f32, self.button_rows as f32);
        let (color, pressed) = (panel.color(cell), panel.pressed.contains(cell));
        let size = if pressed { 0.78 } else { 1.0 };
        let (half_width, half_height) =
            (size * (width - 1.7) / 2.0, size * (height * 0.43).max(0.4));
        for (x, y) in
            (0..self.button_rows).flat_map(|y| (0..self.button_columns).map(move |x| (x, y)))
        {
            // How far the button reaches up and down in this column, and so how much of this row.
            let across = (x as f32 + 0.5 - width / 2.0) / half_width;
            let reach = half_height * (1.0 - across.abs().powf(2.4)).max(0.0).sqrt();
            let down = y as f32 + 0.5 - height / 2.0;
            let eighths = ((reach - down.abs() + 0.5).clamp(0.0, 1.0) * 8.0).round() as usize;
            let eighths = if reach > 0.0 { eighths } else { 0 };
            let out = across.hypot(down / half_height).min(1.0);
            let light = Light::gray(0.045 - 0.02 * out)
                + Light::of_led(color) * (size * (1.05 - 0.55 * out * out));
            let tint = srgb(light);
            let is_middle = (x, y) == (self.button_columns / 2, self.button_rows / 2);
            let mark = match eighths {
                _ if is_middle => {
                    let ink = srgb(if light.peak() > 0.3 {
                        light * 0.15
                    } else {
                        Light::gray(0.3)
                    });
                    Mark {
                        character: key,
                        ink,
                        paper: tint,
                    }
                }
                0 => continue,
                _ if !has_color => {
                    let shade = if color == Color::BLACK { '·' } else { '█' };
                    Mark {
                        character: if eighths < 4 { ' ' } else { shade },
                        ..Mark::BLANK
                    }
                }
                _ if eighths == 8 || down == 0.0 => Mark::plain(tint),
                _ if down < 0.0 => Mark {
                    character: LOWER_BLOCKS[eighths],
                    ink: tint,
                    paper: FACE,
                },
                _ => Mark {
                    character: LOWER_BLOCKS[8 - eighths],
                    ink: FACE,
                    paper: tint,
                },
            };
            grid.put(left + x, top + y, mark);
        }
    }
}

fn draw_segments(digits: &[Digit; 8], top: usize, has_color: bool, grid: &mut Grid) {
    let mut all_lit = Digit::default();
    (all_lit.segments, all_lit.dot) = (u16::MAX, true);
    let ghost = digit_shape(&all_lit);
    for (place, digit) in digits.iter().enumerate() {
        for (y, characters) in digit_shape(digit).into_iter().enumerate() {
            for (x, character) in characters.into_iter().enumerate() {
                let (character, ink) = match character {
                    ' ' if has_color => (ghost[y][x], UNLIT_SEGMENT),
                    _ => (character, segment_color(digit.duty)),
                };
                grid.put(
                    2 + place * DIGIT_COLUMNS + x,
                    top + y,
                    Mark {
                        character,
                        ink,
                        paper: GLASS,
                    },
                );
            }
        }
    }
}

fn segment_color(duty: u8) -> Rgb {
    srgb(segment_light(duty))
}

fn srgb(light: Light) -> Rgb {
    let color = light.to_srgb();
    [color.r(), color.g(), color.b()]
}
