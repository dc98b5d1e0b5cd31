//! Menus: each choice lights its button in a color of its own, and is named in turn.

use crate::rom::Rom;
use crate::{Cell, Color, Frame};

const TITLE_LEN: u8 = 8;
/// A cell and a label.
const ITEM_LEN: u8 = 9;
/// Mixed into each channel of the choice being named, so that it stands out.
const NAMED_WHITENESS: u8 = 0x3F;

/// Builds a [`Menu`] in flash from a title of up to five characters and labels of up to eight.
macro_rules! menu {
    ($title:literal, $($cell:ident $label:literal),+ $(,)?) => {{
        const ITEMS: &[($crate::Cell, &str)] = &[$(($crate::Cell::$cell, $label)),+];
        const LAID_OUT: [u8; 8 + 9 * ITEMS.len()] = $crate::screens::menu::lay_out($title, ITEMS);
        $crate::screens::menu::Menu($crate::rom::rom!(&LAID_OUT))
    }};
}
pub(super) use menu;

pub(super) const fn lay_out<const N: usize>(title: &str, items: &[(Cell, &str)]) -> [u8; N] {
    const fn put(bytes: &mut [u8], at: usize, text: &str) {
        assert!(text.len() <= 8);
        let (_, rest) = bytes.split_at_mut(at);
        rest.split_at_mut(text.len())
            .0
            .copy_from_slice(text.as_bytes());
    }
    let mut bytes = [b' '; N];
    put(&mut bytes, 0, title);
    let mut item = 0;
    while item < items.len() {
        let at = TITLE_LEN as usize + item * ITEM_LEN as usize;
        bytes[at] = items[item].0.index() as u8;
        put(&mut bytes, at + 1, items[item].1);
        item += 1;
    }
    bytes
}

/// A title and some choices, in flash.
#[derive(Clone, Copy)]
pub(super) struct Menu(pub(super) Rom);

impl Menu {
    #[inline(never)]
    pub(super) fn len(self) -> u8 {
        (self.0.len() - TITLE_LEN) / ITEM_LEN
    }

    /// Which choice `cell` is.
    #[inline(never)]
    pub(super) fn position(self, cell: Cell) -> Option<u8> {
        (0..self.len()).find(|&item| self.cell(item) == cell)
    }

    #[inline(never)]
    fn cell(self, item: u8) -> Cell {
        Cell::from_index(self.0.byte(TITLE_LEN + item * ITEM_LEN))
    }

    /// Draws the menu with choice `named` at full brightness, and returns that choice's cell.
    /// Without a title the label goes on the top row, which leaves the bottom row for a value.
    #[inline(never)]
    pub(super) fn draw(self, frame: &mut Frame, named: u8) -> Cell {
        let len = self.len();
        let hue_step = u8::MAX.checked_div(len).unwrap_or(0);
        for item in 0..len {
            let light = &mut frame.lights[self.cell(item).index()];
            *light = Color::from_hue(item * hue_step);
            if item == named {
                light
                    .0
                    .iter_mut()
                    .for_each(|channel| *channel |= NAMED_WHITENESS);
            } else {
                light.dim(1);
            }
        }
        frame.rows[0].write(self.0);
        let label_row = usize::from(frame.rows[0].text[0] != b' ');
        self.0.copy_to(
            TITLE_LEN + named * ITEM_LEN + 1,
            &mut frame.rows[label_row].text,
        );
        let cell = self.cell(named);
        frame.rows[0].write_cell(cell);
        cell
    }
}
