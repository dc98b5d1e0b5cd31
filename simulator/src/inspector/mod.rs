//! A look inside the box, as lines of text.

mod chips;
mod eeprom;
mod monitor;

use firmware_core::mock::Fault;

use crate::rig::Rig;
use crate::styled::{Line, Style};
pub(crate) use monitor::Monitor;

/// The width that its lines are made for.
pub(crate) const COLUMNS: usize = 59;

const PAGES: [&str; 4] = ["Chips", "Traffic", "EEPROM", "Complaints"];

/// How far one press of an arrow key scrolls.
const SCROLL_ROWS: isize = 4;

/// Which part of the inspector is in view.
#[derive(Default)]
pub(crate) struct Inspector {
    open: bool,
    page: usize,
    /// Drawing pulls it back to the end of the page, whose length only drawing knows.
    first_row: std::cell::Cell<usize>,
}

impl Inspector {
    pub(crate) fn is_open(&self) -> bool {
        self.open
    }

    pub(crate) fn toggle(&mut self) {
        self.open = !self.open;
    }

    pub(crate) fn turn_page(&mut self, by: isize) {
        if self.open {
            self.page = (self.page + PAGES.len()).wrapping_add_signed(by) % PAGES.len();
            self.first_row.set(0);
        }
    }

    pub(crate) fn scroll(&mut self, by: isize) {
        self.first_row
            .update(|row| row.saturating_add_signed(by * SCROLL_ROWS));
    }

    /// At most `rows` lines. `pace` is what is unusual about the passing of time.
    pub(crate) fn lines(&self, rig: &Rig, pace: String, columns: usize, rows: usize) -> Vec<Line> {
        let mut lines = self.header(rig, pace);
        let rows = rows.saturating_sub(lines.len());
        let mut hardware = rig.hardware();
        let (fixed, scrolling) = match self.page {
            0 => (Vec::new(), chips::lines(&mut hardware)),
            1 => {
                let monitor = rig.instruments.monitor.as_ref();
                (
                    Vec::new(),
                    monitor.map_or_else(Vec::new, |monitor| monitor.lines(rows)),
                )
            }
            2 => (
                eeprom::summary(hardware.eeprom()),
                eeprom::dump(hardware.eeprom()),
            ),
            _ => (Vec::new(), complaints(hardware.faults(), columns)),
        };
        let rows = rows.saturating_sub(fixed.len());
        self.first_row
            .update(|row| row.min(scrolling.len().saturating_sub(rows)));
        lines.extend(fixed);
        lines.extend(scrolling.into_iter().skip(self.first_row.get()).take(rows));
        lines
    }

    fn header(&self, rig: &Rig, pace: String) -> Vec<Line> {
        let complaints = rig.hardware().faults().len();
        let mut tabs = Line::default();
        for (page, name) in PAGES.into_iter().enumerate() {
            let (name, style) = match (page, complaints) {
                (3, 1..) => (format!("{name} {complaints}"), Style::Warning),
                _ => (name.to_owned(), Style::Dim),
            };
            tabs = match page == self.page {
                true => tabs.key(&name),
                false => tabs.and(style, format!(" {name}  ")),
            };
        }
        let time = format!("{}.{:03} s  ", rig.now() / 1000, rig.now() % 1000);
        let status = Line::new(Style::Plain, time)
            .and(Style::Active, pace)
            .padded(26);
        let mut lines = vec![
            tabs,
            status.and(Style::Dim, "arrows: page, scroll   Tab: close"),
        ];
        let processor = rig.processor().describe();
        lines.extend(processor.iter().map(|text| Line::new(Style::Dim, text)));
        lines.push(Line::default());
        lines
    }
}

fn complaints(faults: &[Fault], columns: usize) -> Vec<Line> {
    if faults.is_empty() {
        return vec![Line::new(Style::Plain, "The models have no complaints.")];
    }
    let line = |fault: &Fault| {
        Line::new(Style::Warning, fault.to_string()).and(Style::Dim, format!(" x{}", fault.count))
    };
    faults
        .iter()
        .flat_map(|fault| line(fault).wrapped(columns))
        .collect()
}
