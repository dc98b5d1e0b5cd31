//! Draws the lines of text beside the box, each only when it has changed.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics_simulator::SimulatorDisplay;

use crate::draw::lettering::Glyph;
use crate::draw::{BACKDROP, Scale, Spot, coverage, layout, rounded_box};
use crate::inspector;
use crate::styled::{KEY_CAP, Line, Style};

pub(super) const COLUMNS: usize = inspector::COLUMNS;
pub(super) const ROWS: usize = 31;

const COLUMN_WIDTH: f32 = 7.0;
const ROW_HEIGHT: f32 = 21.0;
const LETTER_HEIGHT: f32 = 16.0;
const MARGIN: f32 = 16.0;

pub(super) const WIDTH: f32 = COLUMNS as f32 * COLUMN_WIDTH + 2.0 * MARGIN;

struct Row {
    display: SimulatorDisplay<Rgb888>,
    corner: Point,
    line: Line,
}

pub(super) struct Sidebar {
    scale: Scale,
    rows: Vec<Row>,
}

impl Sidebar {
    pub(super) fn new(scale: Scale) -> Self {
        let width = scale.pixels(COLUMNS as f32 * COLUMN_WIDTH) as u32;
        let size = Size::new(width, (ROW_HEIGHT * scale.factor()) as u32);
        let row = |row: usize| Row {
            display: SimulatorDisplay::with_default_color(size, rgb(BACKDROP)),
            corner: scale.point(Spot::new(
                layout::WIDTH + MARGIN - 4.0,
                MARGIN + row as f32 * ROW_HEIGHT,
            )),
            line: Line::default(),
        };
        Self {
            scale,
            rows: (0..ROWS).map(row).collect(),
        }
    }

    /// What each row is drawn on, and where that goes in the window.
    pub(super) fn displays(&self) -> impl Iterator<Item = (&SimulatorDisplay<Rgb888>, Point)> {
        self.rows.iter().map(|row| (&row.display, row.corner))
    }

    /// Draws `lines`, and gives the rows that changed.
    pub(super) fn show(&mut self, lines: Vec<Line>) -> Vec<&SimulatorDisplay<Rgb888>> {
        let mut changed = Vec::new();
        for (row, line) in self.rows.iter_mut().zip(lines) {
            if row.line != line {
                draw(&line, self.scale, &mut row.display);
                row.line = line;
                changed.push(&row.display);
            }
        }
        changed
    }
}

fn draw(line: &Line, scale: Scale, display: &mut SimulatorDisplay<Rgb888>) {
    let Ok(()) = display.clear(rgb(BACKDROP));
    let edge = |column: usize| column as f32 * COLUMN_WIDTH;
    let mut column = 0;
    for run in line.0.chunk_by(|a, b| a.1 == b.1) {
        let style = run[0].1;
        if style == Style::Key {
            let cap = [
                Spot::new(edge(column), 1.0),
                Spot::new(edge(column + run.len()), ROW_HEIGHT - 2.0),
            ];
            let area = Rectangle::with_corners(scale.point(cap[0]), scale.point(cap[1]));
            paint(display, area, KEY_CAP, |pixel| {
                coverage(rounded_box(scale.spot(pixel), cap, 4.0), scale)
            });
        }
        for &(character, _) in run {
            let bold = matches!(style, Style::Heading | Style::Key);
            let corner = scale.point(Spot::new(edge(column), 2.0));
            let end = scale.point(Spot::new(edge(column + 1), 2.0 + LETTER_HEIGHT));
            column += 1;
            let glyph = Glyph::new(character, bold, LETTER_HEIGHT * scale.factor());
            if let Some(glyph) = glyph.filter(|_| character != ' ') {
                paint(
                    display,
                    Rectangle::with_corners(corner, end),
                    style.color(),
                    |pixel| glyph.ink((pixel.x - corner.x) as f32, (pixel.y - corner.y) as f32),
                );
            }
        }
    }
}

/// Covers each pixel of `area` with `color`, as far as `part` says. Fonts are designed to be mixed
/// in sRGB, so this one place does not use linear light.
fn paint(
    display: &mut SimulatorDisplay<Rgb888>,
    area: Rectangle,
    color: [u8; 3],
    part: impl Fn(Point) -> f32,
) {
    for pixel in area.intersection(&display.bounding_box()).points() {
        let (old, part) = (display.get_pixel(pixel), part(pixel));
        let old = [old.r(), old.g(), old.b()].map(f32::from);
        let mixed =
            [0, 1, 2].map(|at| (old[at] + (f32::from(color[at]) - old[at]) * part + 0.5) as u8);
        let Ok(()) = Pixel(pixel, rgb(mixed)).draw(display);
    }
}

pub(super) fn rgb([red, green, blue]: [u8; 3]) -> Rgb888 {
    Rgb888::new(red, green, blue)
}
