//! How much simulated time is owed for the real time that has passed.

use std::time::Duration;

use crate::action::Millis;

/// Simulated seconds for each real one.
const SPEEDS: [f64; 9] = [0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0];
const REAL_TIME: usize = 4;

/// After a longer stall, such as a suspended laptop, the box carries on rather than catch up.
const LONGEST_STALL: Duration = Duration::from_millis(500);

const LONGEST_STRIDE: Millis = 50;

pub(super) struct Clock {
    speed: usize,
    paused: bool,
    /// In simulated milliseconds.
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            speed: REAL_TIME,
            paused: false,
            owed: 0.0,
        }
    }
}

impl Clock {
    pub(super) fn earn(&mut self, elapsed: Duration) {
        if !self.paused {
            let simulated = |real: Duration| real.as_secs_f64() * 1000.0 * SPEEDS[self.speed];
            self.owed = (self.owed + simulated(elapsed)).min(simulated(LONGEST_STALL));
        }
    }

    /// Takes the next stretch to run.
    pub(super) fn spend(&mut self) -> Option<Millis> {
        let stride = (self.owed as Millis).min(LONGEST_STRIDE);
        self.owed -= stride as f64;
        (stride > 0).then_some(stride)
    }

    pub(super) fn is_behind(&self) -> bool {
        self.owed >= 1.0
    }

    pub(super) fn is_fast(&self) -> bool {
        self.speed > REAL_TIME
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.owed = 0.0;
    }

    /// Goes up or down the list of speeds.
    pub(super) fn shift(&mut self, steps: isize) {
        self.speed = self
            .speed
            .saturating_add_signed(steps)
            .min(SPEEDS.len() - 1);
        self.owed = 0.0;
    }

    /// Such as `0.25x`, or nothing in real time.
    pub(super) fn unusual_speed(&self) -> Option<String> {
        (self.speed != REAL_TIME).then(|| format!("{}x", SPEEDS[self.speed]))
    }
}
