//! Takes the terminal over, sends it only what has changed, and gives it back.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{DisableMouseCapture, EnableMouseCapture, KeyboardEnhancementFlags};
use crossterm::event::{PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags};
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use super::grid::{Grid, Rgb};

/// For a terminal that does not know its size, as on a serial console.
const USUAL_SIZE: (usize, usize) = (80, 24);
const LARGEST_SIDE: u16 = 1000;

static TAKEN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    NoColor,
    Palette,
    TrueColor,
}

/// The terminal, restored when this is dropped or anything panics.
pub(super) struct Screen {
    depth: Depth,
    shown: Grid,
}

impl Screen {
    pub(super) fn enter() -> io::Result<Self> {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let depth = match variable("COLORTERM").as_str() {
            _ if !variable("NO_COLOR").is_empty() => Depth::NoColor,
            "truecolor" | "24bit" => Depth::TrueColor,
            _ => Depth::Palette,
        };
        // Restored before the message is printed, or that would vanish with the screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::Relaxed);
        let screen = Self {
            depth,
            shown: Grid::default(),
        };
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            Hide,
            DisableLineWrap,
            EnableMouseCapture
        )?;
        // Asks for releases and repeats of keys. A terminal that has none ignores this.
        let flags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
            | KeyboardEnhancementFlags::REPORT_EVENT_TYPES;
        execute!(io::stdout(), PushKeyboardEnhancementFlags(flags)).ok();
        Ok(screen)
    }

    /// Columns and rows.
    pub(super) fn size() -> (usize, usize) {
        let side = |cells: u16| cells.min(LARGEST_SIDE).into();
        match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => (side(columns), side(rows)),
            _ => USUAL_SIZE,
        }
    }

    pub(super) fn has_color(&self) -> bool {
        self.depth != Depth::NoColor
    }

    /// Makes the next [`Screen::show`] send everything.
    pub(super) fn forget(&mut self) {
        self.shown = Grid::default();
    }

    pub(super) fn show(&mut self, grid: Grid) -> io::Result<()> {
        if grid.columns != self.shown.columns {
            self.forget();
        }
        let mut bytes = Vec::new();
        let (mut cursor, mut colors) = (None, None);
        for (index, mark) in grid.marks.iter().enumerate() {
            if self.shown.marks.get(index) == Some(mark) {
                continue;
            }
            let (column, row) = ((index % grid.columns) as u16, (index / grid.columns) as u16);
            if cursor.replace((column + 1, row)) != Some((column, row)) {
                queue!(bytes, MoveTo(column, row))?;
            }
            let wanted = Colors::new(self.color(mark.ink), self.color(mark.paper));
            if self.has_color() && colors.replace(wanted) != Some(wanted) {
                queue!(bytes, SetColors(wanted))?;
            }
            queue!(bytes, Print(mark.character))?;
        }
        self.shown = grid;
        let mut stdout = io::stdout();
        stdout.write_all(&bytes).and_then(|()| stdout.flush())
    }

    fn color(&self, color @ [r, g, b]: Rgb) -> Color {
        match self.depth {
            Depth::TrueColor => Color::Rgb { r, g, b },
            _ => Color::AnsiValue(nearest_of_256(color)),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if TAKEN.swap(false, Ordering::Relaxed) {
        // If these fail the terminal has gone, and there is nothing left to restore.
        let mut stdout = io::stdout();
        execute!(stdout, PopKeyboardEnhancementFlags).ok();
        execute!(
            stdout,
            DisableMouseCapture,
            ResetColor,
            EnableLineWrap,
            Show,
            LeaveAlternateScreen
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}

/// The nearest color in xterm's cube, or for a dull one its nearest gray. A gray is often nearer to
/// a dim color too, but then a lit button would look unlit.
fn nearest_of_256(color: Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let step = |channel: u8| {
        (0..6)
            .min_by_key(|&at| LEVELS[usize::from(at)].abs_diff(channel))
            .unwrap_or(0u8)
    };
    let [red, green, blue] = color.map(step);
    let mean = color.map(u16::from).iter().sum::<u16>() / 3;
    let gray = (mean.saturating_sub(3) / 10).min(23) as u8;
    let [least, _, most] = {
        let mut sorted = color;
        sorted.sort_unstable();
        sorted
    };
    match most - least >= 40 {
        true => 16 + 36 * red + 6 * green + blue,
        false => 232 + gray,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colors_map_to_the_cube_and_dull_ones_to_the_grays() {
        let colors = [
            [255, 0, 0],
            [255, 175, 0],
            [0, 0, 0],
            [0x30, 0x31, 0x33],
            [255; 3],
        ];
        assert_eq!(colors.map(nearest_of_256), [196, 214, 232, 236, 255]);
    }
}
