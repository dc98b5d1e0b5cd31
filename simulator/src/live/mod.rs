//! The box in real time, as the window, the terminal and a headless run all have it.

mod clock;
mod controls;
mod fingers;
mod sidebar;

use std::time::{Duration, Instant};

use anyhow::Result;
use firmware_core::Cell;

use crate::action::Millis;
use crate::inspector::{Inspector, Monitor};
use crate::rig::Rig;
use crate::script::Player;
use crate::stop::StopRequest;
use clock::Clock;
use controls::NextButton;
pub(crate) use controls::{BUTTON_KEYS, Key, button_under};
use fingers::Fingers;

/// Fast-forward gives the view a turn after this long, whatever is still owed.
const LONGEST_TURN: Duration = Duration::from_millis(15);

/// How often a view needs to ask for the sidebar while nobody touches anything.
pub(crate) const SIDEBAR_INTERVAL: Duration = Duration::from_millis(125);

/// A rig, and a person or a script using it.
pub(crate) struct Session<'a> {
    pub(crate) rig: &'a mut Rig,
    player: Option<Player>,
    stop: &'a StopRequest,
    clock: Clock,
    last_turn: Instant,
    fingers: Fingers,
    /// The button that the mouse is holding down.
    clicked: Option<Cell>,
    next_button: NextButton,
    inspector: Inspector,
}

impl<'a> Session<'a> {
    pub(crate) fn new(rig: &'a mut Rig, player: Option<Player>, stop: &'a StopRequest) -> Self {
        Self {
            rig,
            player,
            stop,
            clock: Clock::default(),
            last_turn: Instant::now(),
            fingers: Fingers::default(),
            clicked: None,
            next_button: NextButton::Pressed,
            inspector: Inspector::default(),
        }
    }

    /// Starts to follow the wires, so that the inspector has a past to show when it is opened.
    pub(crate) fn watch_wires(&mut self) {
        self.rig.instruments.monitor = Some(Monitor::default());
    }

    /// Runs the box up to the present. Says whether the session goes on.
    pub(crate) fn keep_up(&mut self) -> Result<bool> {
        let last_turn = std::mem::replace(&mut self.last_turn, Instant::now());
        self.pass(self.last_turn - last_turn)?;
        Ok(!self.stop.is_made() && (self.player.is_none() || self.has_script_left()))
    }

    /// How long the caller may sleep before it calls [`Session::keep_up`] again.
    pub(crate) fn nap(&self) -> Duration {
        let talking = self
            .rig
            .instruments
            .port
            .as_ref()
            .is_some_and(|port| port.is_busy());
        Duration::from_millis(if talking || self.clock.is_behind() {
            1
        } else {
            10
        })
    }

    pub(crate) fn has_script_left(&self) -> bool {
        self.player
            .as_ref()
            .is_some_and(|player| !player.is_finished())
    }

    pub(crate) fn is_inspecting(&self) -> bool {
        self.inspector.is_open()
    }

    /// Lets `elapsed` of real time go by.
    fn pass(&mut self, elapsed: Duration) -> Result<()> {
        let began = Instant::now();
        self.clock.earn(elapsed);
        while let Some(stride) = self.clock.spend() {
            let time = self.rig.now() + stride;
            self.run_to(time)?;
            let hogging = self.clock.is_fast() && began.elapsed() > LONGEST_TURN;
            if hogging || self.rig.now() < time {
                break;
            }
        }
        Ok(())
    }

    fn run_to(&mut self, time: Millis) -> Result<()> {
        if let Some(player) = &mut self.player {
            return player.run_to(self.rig, time);
        }
        while let Some(due) = self.fingers.next_due().filter(|&due| due <= time) {
            self.rig.run_to(due)?;
            match self.fingers.take_due(self.rig.now()) {
                Some(action) => self.rig.apply(&action)?,
                // A debugger has the chip stopped.
                None => return Ok(()),
            }
        }
        self.rig.run_to(time)?;
        self.rig.warn_of_faults();
        Ok(())
    }
}

#[cfg(test)]
mod tests;
