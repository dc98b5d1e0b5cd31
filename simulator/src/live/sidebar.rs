//! What stands beside the box: the legend of the keys, or the inspector.

use super::controls::{CHATTER, NOISE_ONE_IN, NextButton};
use super::{BUTTON_KEYS, Session};
use crate::styled::{Line, Style};

/// With this much room the legend has headings and explanations.
const ROOMY: (usize, usize) = (57, 28);

/// A line of the legend.
struct Entry {
    keys: &'static [&'static str],
    label: &'static str,
    note: String,
    /// Shown in place of the note while the thing is on.
    state: Option<String>,
}

fn entry(keys: &'static [&'static str], label: &'static str, note: impl Into<String>) -> Entry {
    Entry {
        keys,
        label,
        note: note.into(),
        state: None,
    }
}

impl Entry {
    fn when(mut self, on: bool, state: impl Into<String>) -> Self {
        self.state = on.then(|| state.into()).or(self.state);
        self
    }

    fn line(self, roomy: bool) -> Line {
        let caps = self
            .keys
            .iter()
            .fold(Line::default(), |line, key| line.key(key));
        let (label_column, note_column) = if roomy { (13, 30) } else { (8, 0) };
        let line = caps.padded(label_column).and(Style::Plain, self.label);
        let line = line.and(Style::Plain, " ").padded(note_column);
        match self.state {
            Some(state) => line.and(Style::Active, state),
            None if roomy => line.and(Style::Dim, self.note),
            None => line,
        }
    }
}

impl Session<'_> {
    /// Exactly `rows` lines of at most `columns`.
    pub(crate) fn sidebar(&self, columns: usize, rows: usize) -> Vec<Line> {
        let mut footer = self.footer(columns);
        footer.truncate(rows / 2);
        let rows_above = rows - footer.len();
        let mut lines = match self.inspector.is_open() {
            true => self
                .inspector
                .lines(self.rig, self.pace(), columns, rows_above),
            false => self.legend(columns >= ROOMY.0 && rows >= ROOMY.1),
        };
        lines.resize(rows_above, Line::default());
        lines.extend(footer);
        lines.into_iter().map(|line| line.cut(columns)).collect()
    }

    /// What is unusual about the passing of time.
    fn pace(&self) -> String {
        let paused = self.clock.is_paused().then(|| "paused".to_owned());
        let speed = self.clock.unusual_speed();
        Vec::from_iter(paused.into_iter().chain(speed)).join(", ")
    }

    fn legend(&self, roomy: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        let sections = [
            ("PLAY", self.playing()),
            ("BENCH", self.bench()),
            ("FAULTS", self.faults()),
        ];
        for (heading, entries) in sections {
            if roomy {
                lines.push(Line::new(Style::Heading, heading));
            }
            if heading == "PLAY" {
                lines.extend(button_legend(roomy));
            }
            lines.extend(entries.into_iter().map(|entry| entry.line(roomy)));
            lines.extend(roomy.then(Line::default));
        }
        lines
    }

    fn playing(&self) -> Vec<Entry> {
        let holding = self.next_button == NextButton::Held;
        vec![
            entry(&["H"], "long hold", "of the next button").when(holding, "of which?"),
            entry(&["Esc"], "quit", ""),
        ]
    }

    fn bench(&self) -> Vec<Entry> {
        let speed = self.clock.unusual_speed();
        let complaints = self.rig.hardware().faults().len();
        let filming = self.rig.instruments.camera.is_filming();
        vec![
            entry(&["Tab"], "inspector", "chips, traffic, EEPROM")
                .when(complaints > 0, "complaints"),
            entry(&["Space"], "pause", "").when(self.clock.is_paused(), "paused"),
            entry(&["."], "step", "one millisecond"),
            entry(&["-", "+", "0"], "speed", "slower, faster, normal")
                .when(speed.is_some(), speed.unwrap_or_default()),
            entry(&["P"], "screenshot", ""),
            entry(&["M"], "animated GIF", "start or stop").when(filming, "filming"),
        ]
    }

    fn faults(&self) -> Vec<Entry> {
        let mut hardware = self.rig.hardware();
        let stuck: Vec<_> = hardware
            .switches()
            .stuck()
            .cells()
            .map(|cell| cell.to_string())
            .collect();
        vec![
            entry(&["F2"], "reset", ""),
            entry(&["F3"], "power cut", ""),
            entry(&["F4"], "torn write", "power cut at the next write")
                .when(self.rig.awaits_write(), "armed"),
            entry(&["F5"], "chatter", format!("{CHATTER} ms on each edge"))
                .when(self.rig.bounce() > 0, "on"),
            entry(&["F6"], "stuck button", "the next one")
                .when(self.next_button == NextButton::Stuck, "which?")
                .when(!stuck.is_empty(), stuck.join(" ")),
            entry(&["F7"], "I2C held low", "").when(hardware.expander().holds_sda(), "on"),
            entry(
                &["F8"],
                "serial noise",
                format!("one byte in {NOISE_ONE_IN}"),
            )
            .when(hardware.serial().noise() > 0, "on"),
        ]
    }

    fn footer(&self, columns: usize) -> Vec<Line> {
        let latest = self.rig.console.latest();
        let style = if latest.starts_with("warning") {
            Style::Warning
        } else {
            Style::Active
        };
        let mut lines = Line::new(style, latest).wrapped(columns);
        lines.truncate(3);
        if let Some(port) = &self.rig.instruments.port {
            let names =
                Line::new(Style::Dim, "Serial port ").and(Style::Plain, port.names().join(", "));
            lines.extend(names.wrapped(columns));
        }
        lines
    }
}

fn button_legend(roomy: bool) -> Vec<Line> {
    let keys = BUTTON_KEYS.to_ascii_uppercase();
    let rows = [0, 4, 8, 12].map(|start| &keys[start..start + 4]);
    if !roomy {
        return vec![rows.iter().fold(Line::default(), |line, row| line.key(row))];
    }
    let notes = [
        "Click a button or press its key.",
        "Top left starts a game.",
        "Hold any button to pause it.",
        "",
    ];
    let line = |(row, note): (&str, &str)| {
        let caps = row
            .chars()
            .fold(Line::default(), |line, key| line.key(&key.to_string()));
        caps.padded(18).and(Style::Dim, note)
    };
    rows.into_iter()
        .zip(notes)
        .map(line)
        .chain([Line::default()])
        .collect()
}
