//! The box in a terminal.

mod face;
mod grid;
mod screen;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use crate::inspector;
use crate::live::{Key, SIDEBAR_INTERVAL, Session, button_under};
use face::Face;
use grid::Grid;
use screen::Screen;

const SHORTEST_FRAME: Duration = Duration::from_millis(25);

/// After this many events the box gets a turn, however many more are waiting.
const MOST_EVENTS: usize = 256;

pub(crate) fn is_available() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Runs `session` until it ends or the user quits. The terminal is then as it was, come what may.
pub(crate) fn show(session: &mut Session<'_>) -> Result<()> {
    session.watch_wires();
    session.rig.console.hold();
    let screen = Screen::enter().context("cannot set up the terminal")?;
    let mut view = View {
        screen,
        face: Face::fitting(0, 0),
        has_releases: false,
    };
    let (mut shown, mut shown_at) = (None, Instant::now());
    let events = read_events();
    while session.keep_up()? && is_available() {
        let panel = Some(session.rig.panel());
        let age = shown_at.elapsed();
        if shown.is_none()
            || age
                >= if shown == panel {
                    SIDEBAR_INTERVAL
                } else {
                    SHORTEST_FRAME
                }
        {
            view.draw(session).context("cannot write to the terminal")?;
            (shown, shown_at) = (panel, Instant::now());
        }
        let first = events.recv_timeout(session.nap()).ok();
        for event in first.into_iter().chain(events.try_iter().take(MOST_EVENTS)) {
            if !view.handle(&event.context("cannot read the terminal")?, session)? {
                return Ok(());
            }
            shown = None;
        }
    }
    Ok(())
}

/// Reads on a thread, because crossterm never returns from a terminal that has hung up, and waits
/// for the rest of half an escape sequence.
fn read_events() -> Receiver<io::Result<Event>> {
    let (sender, receiver) = mpsc::sync_channel(MOST_EVENTS);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    receiver
}

struct View {
    screen: Screen,
    face: Face,
    /// Whether this terminal has shown that it reports keys coming up. Most never do.
    has_releases: bool,
}

impl View {
    fn draw(&mut self, session: &Session<'_>) -> io::Result<()> {
        let (columns, rows) = Screen::size();
        // The inspector is worth giving up the segments for; the legend is not.
        let reserved = if session.is_inspecting() {
            inspector::COLUMNS + 1
        } else {
            0
        };
        self.face = Face::fitting(columns.saturating_sub(reserved), rows);
        let mut grid = Grid::new(columns, rows);
        self.face
            .draw(&session.rig.panel(), self.screen.has_color(), &mut grid);
        let left = self.face.columns() + 1;
        let lines = session.sidebar(columns.saturating_sub(left), rows);
        for (row, line) in lines.iter().enumerate() {
            grid.write(left, row, line);
        }
        self.screen.show(grid)
    }

    /// Says whether to carry on.
    fn handle(&mut self, event: &Event, session: &mut Session<'_>) -> Result<bool> {
        match *event {
            Event::Key(key) => return self.handle_key(key, session),
            Event::Mouse(MouseEvent {
                kind, column, row, ..
            }) => match kind {
                MouseEventKind::Down(MouseButton::Left) => {
                    session.mouse(self.face.button_at(column.into(), row.into()))?;
                }
                MouseEventKind::Up(_) => session.mouse(None)?,
                MouseEventKind::ScrollUp => session.key(Key::Up)?,
                MouseEventKind::ScrollDown => session.key(Key::Down)?,
                _ => {}
            },
            Event::Resize(..) => self.screen.forget(),
            _ => {}
        }
        Ok(true)
    }

    fn handle_key(&mut self, event: KeyEvent, session: &mut Session<'_>) -> Result<bool> {
        let control = event.modifiers.contains(KeyModifiers::CONTROL);
        let button = event.code.as_char().and_then(button_under);
        if event.kind == KeyEventKind::Release {
            // Enter may come up after the program starts, in terminals that report no other key's release.
            self.has_releases |= button.is_some();
            button.map_or(Ok(()), |cell| session.button(cell, false))?;
            return Ok(true);
        }
        let repeat = event.kind == KeyEventKind::Repeat;
        match (event.code, button, key_of(event.code)) {
            (KeyCode::Esc, ..) => return Ok(false),
            (KeyCode::Char('c' | 'd'), ..) if control => return Ok(false),
            (KeyCode::Char('l'), ..) if control => self.screen.forget(),
            _ if control => {}
            (_, Some(cell), _) if !repeat => {
                session.button(cell, true)?;
                if !self.has_releases {
                    session.button(cell, false)?;
                }
            }
            (_, None, Some(key)) if !repeat || key.repeats() => session.key(key)?,
            _ => {}
        }
        Ok(true)
    }
}

fn key_of(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::F(number) => Key::Function(number),
        KeyCode::Tab => Key::Tab,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        _ => return None,
    })
}
