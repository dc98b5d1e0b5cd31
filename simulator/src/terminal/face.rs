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

/// Two rows of digits with a gap between them.
const SEGMENT_ROWS: usize = 2 * DIGIT_ROWS + 1;

const FACE: Rgb = [0x0C, 0x0C, 0x10];
const GLASS: Rgb = [0x14, 0x04, 0x05];
const UNLIT_SEGMENT: Rgb = [0x2E, 0x0E, 0x10];
const CAPTION: Rgb = [0x8A, 0x80, 0x82];

/// Blocks that fill a character from the bottom, in eighths.
const LOWER_BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Where the parts of the box are.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Whether the digits are drawn in segments, or only written.
    full: bool,
    /// The rows of glass, and those of them that are margin above the digits.
    glass_rows: usize,
    glass_margin: usize,
    /// The rows and columns from one button to the next.
    button_rows: usize,
    button_columns: usize,
}

impl Face {
    /// The largest face that fits.
    pub(super) fn fitting(columns: usize, rows: usize) -> Self {
        let full = columns >= FULL_COLUMNS && rows > SEGMENT_ROWS + 8;
        let glass_margin = usize::from(full && rows >= 30);
        let glass_rows = if full {
            SEGMENT_ROWS + 2 * glass_margin
        } else {
            2
        };
        let button_rows = match rows.saturating_sub(glass_rows + 1) / 4 {
            5.. if full => 5,
            3.. if full => 3,
            2.. => 2,
            _ => 1,
        };
        let button_columns = match full {
            true => (2 * button_rows + 3).min(11),
            false => SMALL_COLUMNS / 4,
        };
        Self {
            full,
            glass_rows,
            glass_margin,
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

    pub(super) fn button_at(self, column: usize, row: usize) -> Option<Cell> {
        let (left, top) = self.first_button();
        let column = column.checked_sub(left)? / self.button_columns;
        let row = row.checked_sub(top)? / self.button_rows;
        (column < 4 && row < 4).then(|| Cell::at(column as u8, row as u8))
    }

    pub(super) fn draw(self, panel: &Panel, has_color: bool, grid: &mut Grid) {
        for row in 0..grid.rows() {
            let paper = if row < self.glass_rows { GLASS } else { FACE };
            (0..self.columns()).for_each(|column| grid.put(column, row, Mark::plain(paper)));
        }
        let mut write = |left: usize, row, text: &str, ink, paper| {
            for (column, character) in (left..).zip(text.chars()) {
                grid.put(
                    column,
                    row,
                    Mark {
                        character,
                        ink,
                        paper,
                    },
                );
            }
        };
        if self.full {
            // For screen readers, and for fonts that make a poor job of the lines.
            let caption = format!("[{}]  [{}]", panel.text(0), panel.text(1));
            if !caption.contains('~') {
                write(14, self.glass_rows, &caption, CAPTION, FACE);
            }
            for (row, digits) in panel.rows.iter().enumerate() {
                draw_segments(
                    digits,
                    self.glass_margin + row * (DIGIT_ROWS + 1),
                    has_color,
                    grid,
                );
            }
        } else {
            for (row, digits) in panel.rows.iter().enumerate() {
                write(
                    5,
                    row,
                    &panel.text(row),
                    srgb(segment_light(digits[0].duty)),
                    GLASS,
                );
            }
        }
        for (cell, key) in Cell::all().zip(BUTTON_KEYS.chars()) {
            let look = Look::of(panel.color(cell), panel.pressed.contains(cell), has_color);
            self.draw_button(cell, key.to_ascii_uppercase(), &look, grid);
        }
    }

    /// The column and row at which the buttons start.
    fn first_button(self) -> (usize, usize) {
        (
            (self.columns() - 4 * self.button_columns) / 2,
            self.glass_rows + 1,
        )
    }

    fn draw_button(self, cell: Cell, key: char, look: &Look, grid: &mut Grid) {
        let (left, top) = self.first_button();
        let left = left + usize::from(cell.column()) * self.button_columns;
        let top = top + usize::from(cell.row()) * self.button_rows;
        let (width, height) = (self.button_columns as f32, self.button_rows as f32);
        let half_width = look.size * (width - 1.7) / 2.0;
        let half_height = look.size * (height * 0.42).max(0.4);
        for x in 0..self.button_columns {
            // How far the button reaches up and down in this column.
            let across = ((x as f32 + 0.5 - width / 2.0) / half_width).abs();
            if across >= 1.0 {
                continue;
            }
            let squareness = if self.full { 2.2 } else { 8.0 };
            let reach = half_height * (1.0 - across.powf(squareness)).sqrt();
            for y in 0..self.button_rows {
                let down = y as f32 + 0.5 - height / 2.0;
                let part = if down == 0.0 {
                    1.0
                } else {
                    reach - down.abs() + 0.5
                };
                let eighths = (part.clamp(0.0, 1.0) * 8.0).round() as usize;
                grid.put(left + x, top + y, look.block(eighths, down < 0.0));
            }
        }
        // A button of two rows has no middle to write on.
        if self.button_rows != 2 {
            let label = Mark {
                character: key,
                ink: look.label,
                paper: look.tint,
            };
            grid.put(
                left + self.button_columns / 2,
                top + self.button_rows / 2,
                label,
            );
        }
    }
}

/// How one button is drawn.
struct Look {
    size: f32,
    tint: Rgb,
    label: Rgb,
    /// Without colors, the character that stands for its brightness.
    plain: Option<char>,
}

impl Look {
    fn of(color: Color, pressed: bool, has_color: bool) -> Self {
        let size = if pressed { 0.78 } else { 1.0 };
        let light = (Light::gray(0.028) + Light::of_led(color)) * size;
        Self {
            size,
            tint: srgb(light),
            label: srgb(if light.peak() > 0.25 {
                light * 0.08
            } else {
                Light::gray(0.45)
            }),
            plain: (!has_color).then(|| shade(color)),
        }
    }

    /// A character of which `eighths` are button: the lower ones in its `upper` half.
    fn block(&self, eighths: usize, upper: bool) -> Mark {
        let (character, ink, paper) = match (self.plain, eighths) {
            (_, 0) | (Some(_), ..3) => (' ', FACE, FACE),
            (Some('█'), ..7) => (if upper { '▄' } else { '▀' }, FACE, FACE),
            (Some(shade), _) => (shade, FACE, FACE),
            (None, 8..) => (' ', self.tint, self.tint),
            (None, _) if upper => (LOWER_BLOCKS[eighths], self.tint, FACE),
            (None, _) => (LOWER_BLOCKS[8 - eighths], FACE, self.tint),
        };
        Mark {
            character,
            ink,
            paper,
        }
    }
}

/// Halfway between the strongest channel and what the eye makes of all three, so that pure blue
/// is not dim. The steps keep the three colors of each built-in scheme apart.
fn shade(color: Color) -> char {
    let [red, green, blue] = color.0.map(u16::from);
    let luma = (3 * red + 6 * green + blue) / 10;
    match (red.max(green).max(blue) + luma).div_ceil(2) {
        0 => '·',
        1..56 => '░',
        56..164 => '▒',
        164..192 => '▓',
        _ => '█',
    }
}

fn draw_segments(digits: &[Digit; 8], top: usize, has_color: bool, grid: &mut Grid) {
    let mut all_lit = Digit::default();
    (all_lit.segments, all_lit.dot) = (u16::MAX, true);
    let ghost = digit_shape(&all_lit);
    for (place, digit) in digits.iter().enumerate() {
        let lit = srgb(segment_light(digit.duty));
        for (y, characters) in digit_shape(digit).into_iter().enumerate() {
            for (x, character) in characters.into_iter().enumerate() {
                let (character, ink) = match character {
                    ' ' if has_color => (ghost[y][x], UNLIT_SEGMENT),
                    _ => (character, lit),
                };
                let mark = Mark {
                    character,
                    ink,
                    paper: GLASS,
                };
                grid.put(2 + place * DIGIT_COLUMNS + x, top + y, mark);
            }
        }
    }
}

fn srgb(light: Light) -> Rgb {
    let color = light.to_srgb();
    [color.r(), color.g(), color.b()]
}

#[cfg(test)]
mod tests {
    use firmware_core::Scheme;

    use super::*;

    fn middle(color: Color) -> char {
        Look::of(color, false, false).block(8, false).character
    }

    #[test]
    fn without_color_brightness_chooses_the_shade() {
        let colors = [[0; 3], [4; 3], [0, 0, 128], [255, 0, 0], [255, 144, 0]];
        assert_eq!(colors.map(Color).map(middle), ['·', '░', '▒', '▓', '█']);
    }

    #[test]
    fn without_color_every_built_in_scheme_can_be_played() {
        for Scheme { name, palette } in Scheme::built_in() {
            assert_ne!(middle(palette.lit), middle(palette.unlit), "{name}");
            assert_ne!(middle(palette.hint), middle(palette.unlit), "{name}");
            assert_ne!(middle(palette.hint), middle(palette.lit), "{name}");
        }
    }
}
