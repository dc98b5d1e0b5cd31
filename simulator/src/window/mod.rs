//! The box in an SDL window.

mod sidebar;

use std::panic;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, ensure};
use embedded_graphics::prelude::*;
use embedded_graphics_simulator::sdl2::{Keycode, Mod, MouseButton};
use embedded_graphics_simulator::{MultiWindow, OutputSettings, SimulatorEvent};
use firmware_core::Cell;
use sdl2::event::{Event, WindowEvent};

use crate::draw::{BACKDROP, Picture, Scale, layout};
use crate::live::{Key, SIDEBAR_INTERVAL, Session, button_under};
use sidebar::Sidebar;

const TITLE: &str = "Lights Out Arcade Box";
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

/// SDL falls back on these where there is no display, and then nobody sees the window.
const INVISIBLE_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// The environment variables of the same names still override these.
const HINTS: [(&str, &str); 5] = [
    ("SDL_NO_SIGNAL_HANDLERS", "1"),
    ("SDL_VIDEO_ALLOW_SCREENSAVER", "1"),
    ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
    // A game would turn the compositor off.
    ("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0"),
    // The pixels are ready, and copying them is quicker than starting OpenGL.
    ("SDL_RENDER_DRIVER", "software"),
];

pub(crate) struct Window {
    surface: MultiWindow,
    sdl: sdl2::Sdl,
    scale: Scale,
    picture: Picture,
    sidebar: Sidebar,
}

impl Window {
    /// Opens the window, or says why there can be none.
    pub(crate) fn open(scale: Scale) -> Result<Self> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let chosen = is_set("SDL_VIDEODRIVER");
        let needs_server = cfg!(all(unix, not(target_os = "macos"))) && !chosen;
        ensure!(
            !needs_server || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
            "no display"
        );
        for (name, value) in HINTS {
            sdl2::hint::set(name, value);
        }
        let sdl = sdl2::init().map_err(Error::msg)?;
        let video = sdl.video().map_err(Error::msg)?;
        let driver = video.current_video_driver();
        ensure!(
            chosen || !INVISIBLE_DRIVERS.contains(&driver),
            "SDL cannot reach the display"
        );
        if driver == "x11" {
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }

        let (picture, sidebar) = (Picture::new(scale), Sidebar::new(scale));
        let corner = [layout::WIDTH + sidebar::WIDTH, layout::HEIGHT]
            .map(|units| scale.pixels(units) as u32);
        let mut surface = open_surface(corner.into())?;
        // Otherwise a held key would bring up an input method's list of accents.
        video.text_input().stop();
        // Its frame limiter would put the box to sleep too.
        surface.set_max_fps(u32::MAX);
        surface.clear(sidebar::rgb(BACKDROP));
        let tiles = picture
            .tiles()
            .iter()
            .map(|tile| (&tile.display, tile.corner()));
        for (display, corner) in tiles.chain(sidebar.displays()) {
            surface.add_display(display, corner, &OutputSettings::default());
        }
        Ok(Self {
            surface,
            sdl,
            scale,
            picture,
            sidebar,
        })
    }

    /// Runs `session` until it ends or the window is closed.
    pub(crate) fn show(mut self, session: &mut Session<'_>) -> Result<()> {
        let uncovered = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&uncovered);
        let _watch = self
            .sdl
            .event()
            .map_err(Error::msg)?
            .add_event_watch(move |event| {
                if let Event::Window {
                    win_event: WindowEvent::Exposed,
                    ..
                } = event
                {
                    flag.store(true, Ordering::Relaxed);
                }
            });
        session.watch_wires();
        let (mut frame_due, mut sidebar_due) = (Instant::now(), Instant::now());
        while session.keep_up()? {
            let now = Instant::now();
            for event in Vec::from_iter(self.surface.events()) {
                if !self.handle(event, session)? {
                    return Ok(());
                }
                if matches!(event, SimulatorEvent::KeyDown { .. }) {
                    sidebar_due = now;
                }
            }
            if now >= frame_due {
                let mut changed = self.draw_box(session) | uncovered.swap(false, Ordering::Relaxed);
                if now >= sidebar_due {
                    sidebar_due = now + SIDEBAR_INTERVAL;
                    changed |= self.draw_sidebar(session);
                }
                if changed {
                    frame_due = now + SHORTEST_FRAME;
                    self.surface.flush();
                }
            }
            std::thread::sleep(session.nap().saturating_sub(now.elapsed()));
        }
        Ok(())
    }

    fn draw_box(&mut self, session: &Session<'_>) -> bool {
        let changed = self.picture.show(&session.rig.panel());
        for tile in self.picture.tiles().iter().filter(|tile| tile.changed) {
            self.surface.update_display(&tile.display);
        }
        changed
    }

    fn draw_sidebar(&mut self, session: &Session<'_>) -> bool {
        let lines = session.sidebar(sidebar::COLUMNS, sidebar::ROWS);
        let changed = self.sidebar.show(lines);
        changed
            .iter()
            .for_each(|display| self.surface.update_display(display));
        !changed.is_empty()
    }

    /// Says whether to carry on.
    fn handle(&self, event: SimulatorEvent, session: &mut Session<'_>) -> Result<bool> {
        let shortcut = Mod::LCTRLMOD | Mod::RCTRLMOD | Mod::LALTMOD | Mod::LGUIMOD | Mod::RGUIMOD;
        match event {
            SimulatorEvent::Quit => return Ok(false),
            SimulatorEvent::KeyDown { keymod, .. } if keymod.intersects(shortcut) => {}
            SimulatorEvent::KeyDown {
                keycode, repeat, ..
            } => match (button_of(keycode), key_of(keycode)) {
                (Some(cell), _) if !repeat => session.button(cell, true)?,
                (None, Some(key)) if !repeat || key.repeats() => session.key(key)?,
                _ => {}
            },
            SimulatorEvent::KeyUp { keycode, .. } => {
                button_of(keycode).map_or(Ok(()), |cell| session.button(cell, false))?;
            }
            SimulatorEvent::MouseButtonDown {
                mouse_btn: MouseButton::Left,
                point,
            } => {
                session.mouse(layout::button_at(self.scale.spot(point)))?;
            }
            SimulatorEvent::MouseButtonUp {
                mouse_btn: MouseButton::Left,
                ..
            } => {
                session.mouse(None)?;
            }
            SimulatorEvent::MouseWheel { scroll_delta, .. } if scroll_delta.y != 0 => {
                session.key(if scroll_delta.y > 0 {
                    Key::Up
                } else {
                    Key::Down
                })?;
            }
            _ => {}
        }
        Ok(true)
    }
}

/// The window's library reports failure by panicking.
fn open_surface(size: Size) -> Result<MultiWindow> {
    let usual_report = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(|| MultiWindow::new(TITLE, size));
    panic::set_hook(usual_report);
    opened.map_err(|_| anyhow!("SDL says: {}", sdl2::get_error()))
}

/// The code of a key that types a character is that character.
fn character_of(keycode: Keycode) -> Option<char> {
    u8::try_from(keycode.into_i32()).ok().map(char::from)
}

fn button_of(keycode: Keycode) -> Option<Cell> {
    character_of(keycode).and_then(button_under)
}

fn key_of(keycode: Keycode) -> Option<Key> {
    Some(
        match (keycode, keycode.into_i32() - Keycode::F1.into_i32()) {
            (Keycode::TAB, _) => Key::Tab,
            (Keycode::LEFT, _) => Key::Left,
            (Keycode::RIGHT, _) => Key::Right,
            (Keycode::UP, _) => Key::Up,
            (Keycode::DOWN, _) => Key::Down,
            (Keycode::KP_PLUS, _) => Key::Char('+'),
            (Keycode::KP_MINUS, _) => Key::Char('-'),
            (_, after_f1 @ 0..12) => Key::Function(after_f1 as u8 + 1),
            _ => Key::Char(character_of(keycode)?),
        },
    )
}
