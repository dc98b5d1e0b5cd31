//! Counts time in the 16 bits that the chip is quick with.

/// Stops at 65,535 s.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    pub(super) seconds: u16,
    millis: u16,
}

impl Stopwatch {
    pub(super) const ZERO: Self = Self {
        seconds: 0,
        millis: 0,
    };

    #[inline(never)]
    pub(super) fn advance(&mut self, elapsed: u8) {
        self.millis += u16::from(elapsed);
        if self.millis >= 1_000 {
            self.millis -= 1_000;
            self.seconds = self.seconds.saturating_add(1);
        }
    }
}
