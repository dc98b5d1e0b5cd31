//! The firmware, compiled for the PC, as the box's microcontroller.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use super::peripherals::{MockPlatform, Wiring};
use super::{Hardware, MILLISECOND, Machine, Nanos};
use crate::Firmware;

/// The real [`Firmware`] and its real drivers on the chip models. Bus transfers take their time;
/// computing takes none.
pub struct PcMachine {
    wiring: Wiring,
    firmware: Firmware<MockPlatform>,
    /// When the main loop next wakes for its millisecond tick.
    next_tick: Nanos,
    /// When the EEPROM write that the last poll left running ends.
    eeprom_ready: Option<Nanos>,
}

impl PcMachine {
    /// A machine that is about to boot.
    pub fn new(hardware: Hardware) -> Self {
        Self::boot(&Rc::new(RefCell::new(hardware)))
    }

    fn boot(hardware: &Rc<RefCell<Hardware>>) -> Self {
        let wiring = Wiring::new(Rc::clone(hardware));
        Self {
            firmware: Firmware::new(wiring.peripherals()),
            next_tick: wiring.booted_at,
            eeprom_ready: None,
            wiring,
        }
    }

    /// The next thing that would wake the real chip.
    fn next_wake(&self) -> Nanos {
        let byte_arrives = self.hardware().serial().next_arrival();
        let never = Nanos::MAX;
        self.next_tick
            .min(self.eeprom_ready.unwrap_or(never))
            .min(byte_arrives.unwrap_or(never))
    }
}

impl Machine for PcMachine {
    fn hardware(&self) -> RefMut<'_, Hardware> {
        self.wiring.hardware.borrow_mut()
    }

    fn run_until(&mut self, time: Nanos) {
        loop {
            let wake = self.next_wake().max(self.now());
            if wake >= time {
                return self.hardware().advance_to(time);
            }
            self.hardware().advance_to(wake);
            self.wiring.take_arrived_bytes();
            if wake >= self.next_tick {
                self.next_tick += ((wake - self.next_tick) / MILLISECOND + 1) * MILLISECOND;
            }
            let running_write = self.hardware().eeprom().busy_until();
            self.firmware.poll();
            // A write that ended during the poll wakes the loop again at once.
            let latest_write = self.hardware().eeprom().busy_until().or(running_write);
            self.eeprom_ready = latest_write;
        }
    }

    fn reset(&mut self) {
        self.hardware().processor_reset();
        *self = Self::boot(&self.wiring.hardware);
    }

    fn power_cycle(&mut self, torn: Option<u8>) {
        self.hardware().power_cut(torn);
        *self = Self::boot(&self.wiring.hardware);
    }
}
