//! The real firmware on the chip models, at the end of a cable that can misbehave. Time is simulated.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use firmware_core::mock::{EepromModel, Hardware, MILLISECOND, Machine, Nanos, PcMachine};

use super::Transport;

/// Clones are the same box.
#[derive(Clone)]
pub(crate) struct TestBox(pub(crate) Rc<RefCell<Bench>>);

pub(crate) struct Bench {
    pub(crate) machine: PcMachine,
    /// Until then the bootloader gets what is sent, and the firmware does not.
    pub(crate) deaf_until: Nanos,
    /// Each frame that was sent in that time.
    pub(crate) sent_to_bootloader: Vec<Vec<u8>>,
    /// How long the adapter holds each byte of a reply.
    pub(crate) delay: Nanos,
    /// When the box is next reset, and how long it is then deaf.
    pub(crate) reset: Option<(Nanos, Nanos)>,
    in_adapter: VecDeque<(Nanos, u8)>,
}

impl TestBox {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rc::new(RefCell::new(Bench {
            machine: PcMachine::new(Hardware::new(&EepromModel::BLANK, seed)),
            deaf_until: 0,
            sent_to_bootloader: Vec::new(),
            delay: 0,
            reset: None,
            in_adapter: VecDeque::new(),
        })))
    }

    pub(crate) fn hardware<R>(&self, look: impl FnOnce(&mut Hardware) -> R) -> R {
        look(&mut self.0.borrow().machine.hardware())
    }
}

impl Transport for TestBox {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut bench = self.0.borrow_mut();
        if bench.machine.now() < bench.deaf_until {
            bench.sent_to_bootloader.push(bytes.into());
        } else {
            bench.machine.hardware().send(bytes);
        }
        Ok(())
    }

    /// A byte at a time, as the worst adapter would give them.
    fn receive(&mut self, buffer: &mut [u8], _timeout: Duration) -> io::Result<usize> {
        let bench = &mut *self.0.borrow_mut();
        let now = bench.machine.now();
        if let Some((_, byte)) = bench.in_adapter.pop_front_if(|(due, _)| *due <= now) {
            buffer[0] = byte;
            return Ok(1);
        }
        if let Some((_, deaf_for)) = bench.reset.take_if(|(at, _)| *at <= now) {
            bench.machine.reset();
            bench.deaf_until = now + deaf_for;
        }
        bench.machine.run_until(now + MILLISECOND);
        let due = bench.machine.now() + bench.delay;
        let bytes = bench.machine.hardware().serial().take_received();
        bench
            .in_adapter
            .extend(bytes.into_iter().map(|byte| (due, byte)));
        Ok(0)
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(self.0.borrow().machine.now())
    }
}
