//! Ports B, C and D, and what the box has wired to them.

use std::ops::RangeInclusive;

use firmware_core::mock::{Hardware, MICROSECOND};

use super::{PART, flag, has};

/// PIN, DDR and PORT of each port in turn.
pub(super) const REGISTERS: RangeInclusive<u16> = 0x23..=0x2B;

const B: usize = 0;
const C: usize = 1;

const BOTTOM_SELECT: u8 = 1 << 0;
const TOP_SELECT: u8 = 1 << 1;
const SS: u8 = 1 << 2;
const MOSI: u8 = 1 << 3;
const SCK: u8 = 1 << 5;
const SDA: u8 = 1 << 4;
const SCL: u8 = 1 << 5;
const STRAND_DATA: u8 = 1 << 5;
const STRAND_CLOCK: u8 = 1 << 6;

/// How long a pulse made by hand on the I2C lines is logged as having taken.
const PULSE: u64 = 5 * MICROSECOND;

pub(in crate::avr) fn is_pin_register(address: u16) -> bool {
    REGISTERS.contains(&address) && locate(address).1 == 0
}

/// The port, and 0 for PIN, 1 for DDR or 2 for PORT.
fn locate(address: u16) -> (usize, u16) {
    let offset = address - REGISTERS.start();
    (usize::from(offset / 3), offset % 3)
}

#[derive(Clone, Copy, Default)]
struct Port {
    outputs: u8,
    /// An output's level, or an input's pull-up.
    levels: u8,
}

impl Port {
    fn driven_high(self) -> u8 {
        self.outputs & self.levels
    }

    fn driven_low(self) -> u8 {
        self.outputs & !self.levels
    }
}

#[derive(Default)]
pub(super) struct Ports([Port; 3]);

impl Ports {
    /// The box has no resistors on the I2C lines.
    pub(super) fn has_i2c_pull_ups(&self) -> bool {
        has(self.0[C].levels, SDA | SCL)
    }

    /// What keeps the SPI from working, if anything.
    pub(super) fn spi_problem(&self) -> Option<&'static str> {
        let Port { outputs, levels } = self.0[B];
        if !has(outputs | levels, SS) {
            return Some("SS (D10) is a floating input, which can drop the SPI out of master mode");
        }
        (!has(outputs, MOSI | SCK)).then_some("the SPI was used while MOSI or SCK was an input")
    }

    pub(super) fn read(&self, address: u16, hardware: &Hardware) -> u8 {
        match locate(address) {
            (C, 0) => self.0[C].levels & !flag(hardware.expander().holds_sda(), SDA),
            (port, 1) => self.0[port].outputs,
            (port, _) => self.0[port].levels,
        }
    }

    pub(super) fn write(
        &mut self,
        address: u16,
        value: u8,
        hardware: &mut Hardware,
        twi_has_pins: bool,
    ) {
        let (index, register) = locate(address);
        let port = &mut self.0[index];
        let before = *port;
        match register {
            0 => port.levels ^= value,
            1 => port.outputs = value,
            _ => port.levels = value,
        }
        match index {
            B => {
                hardware.select_display(0, has(port.driven_low(), TOP_SELECT));
                hardware.select_display(1, has(port.driven_low(), BOTTOM_SELECT));
            }
            C if twi_has_pins => {}
            C => drive_i2c_by_hand(before, *port, hardware),
            _ => {
                hardware.set_strand_data(has(port.driven_high(), STRAND_DATA));
                hardware.set_strand_clock(has(port.driven_high(), STRAND_CLOCK));
            }
        }
    }
}

fn drive_i2c_by_hand(before: Port, after: Port, hardware: &mut Hardware) {
    if after.driven_high() & (SDA | SCL) != 0 {
        hardware.complain(
            PART,
            "an I2C line was driven high, which the expander can short",
        );
    }
    let released = before.driven_low() & !after.driven_low();
    if has(released, SCL) {
        hardware.i2c_recovery_clock(PULSE);
    } else if has(released, SDA)
        && !has(after.driven_low(), SCL)
        && !hardware.expander().holds_sda()
    {
        hardware.i2c_stop(PULSE);
    }
}
