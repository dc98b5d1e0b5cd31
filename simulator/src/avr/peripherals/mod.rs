//! The ATmega328P's peripherals that touch the box, with the datasheet's timing.

mod adc;
mod eeprom;
mod ports;
mod spi;
mod twi;
mod uart;

use firmware_core::mock::{Hardware, Nanos};

use adc::Adc;
use eeprom::Eeprom;
use ports::Ports;
use spi::Spi;
use twi::Twi;
use uart::Uart;

const PART: &str = "ATmega328P";
const NEVER: Nanos = Nanos::MAX;

/// The time of a clock cycle, counted from 0, at 16 MHz.
pub(super) const fn time_at(cycle: u64) -> Nanos {
    cycle.saturating_mul(125) / 2
}

/// The first cycle that is not before `time`.
pub(super) const fn cycles_at(time: Nanos) -> u64 {
    time.saturating_mul(2).div_ceil(125)
}

/// Whether the register at this data address is one of ours.
pub(super) fn has_register(address: u16) -> bool {
    [
        ports::REGISTERS,
        eeprom::REGISTERS,
        spi::REGISTERS,
        adc::REGISTERS,
        twi::REGISTERS,
        uart::REGISTERS,
    ]
    .iter()
    .any(|registers| registers.contains(&address))
}

pub(super) use ports::is_pin_register;

const fn has(register: u8, bits: u8) -> bool {
    register & bits == bits
}

/// `bit` if `condition` holds.
const fn flag(condition: bool, bit: u8) -> u8 {
    if condition { bit } else { 0 }
}

/// The part of the peripherals that a reset clears.
#[derive(Default)]
struct Units {
    ports: Ports,
    eeprom: Eeprom,
    spi: Spi,
    adc: Adc,
    twi: Twi,
    uart: Uart,
}

pub(super) struct Peripherals {
    pub(super) hardware: Hardware,
    units: Units,
}

impl Peripherals {
    pub(super) fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            units: Units::default(),
        }
    }

    pub(super) fn reset(&mut self) {
        self.hardware.processor_reset();
        self.units = Units::default();
    }

    pub(super) fn complain(&mut self, message: &str) {
        self.hardware.complain(PART, message);
    }

    pub(super) fn baud_rate(&self) -> u32 {
        self.units.uart.baud_rate()
    }

    /// When something next happens by itself.
    #[inline]
    pub(super) fn next_event(&mut self) -> Nanos {
        let Units {
            spi,
            adc,
            twi,
            uart,
            ..
        } = &self.units;
        let write_ends = self.hardware.eeprom().busy_until().unwrap_or(NEVER);
        let transfer_ends = spi.next_event().min(twi.next_event()).min(adc.next_event());
        transfer_ends
            .min(write_ends)
            .min(uart.next_event(&mut self.hardware))
    }

    /// Carries out every event up to `time`, in order.
    #[inline]
    pub(super) fn advance_to(&mut self, time: Nanos) {
        while let Some(at) = Some(self.next_event()).filter(|&at| at <= time) {
            let Self { hardware, units } = self;
            hardware.advance_to(at);
            units.spi.service(hardware);
            units.twi.service(hardware, &units.ports);
            units.adc.service(hardware);
            units.uart.service(hardware);
        }
        self.hardware.advance_to(time);
    }

    /// The most urgent interrupt that is both raised and enabled.
    #[inline]
    pub(super) fn interrupt(&self) -> Option<u8> {
        let Units {
            eeprom,
            spi,
            adc,
            twi,
            uart,
            ..
        } = &self.units;
        spi.interrupt()
            .or_else(|| uart.interrupt(self.hardware.now()))
            .or_else(|| adc.interrupt())
            .or_else(|| eeprom.interrupt(&self.hardware))
            .or_else(|| twi.interrupt())
    }

    /// Clears the flags that taking their interrupt clears.
    pub(super) fn acknowledge(&mut self, vector: u8) {
        self.units.spi.acknowledge(vector);
        self.units.uart.acknowledge(vector);
        self.units.adc.acknowledge(vector);
    }

    #[inline]
    pub(super) fn read(&mut self, address: u16) -> u8 {
        let Self { hardware, units } = self;
        match address {
            _ if ports::REGISTERS.contains(&address) => units.ports.read(address, hardware),
            _ if eeprom::REGISTERS.contains(&address) => units.eeprom.read(address, hardware),
            _ if spi::REGISTERS.contains(&address) => units.spi.read(address),
            _ if adc::REGISTERS.contains(&address) => units.adc.read(address),
            _ if twi::REGISTERS.contains(&address) => units.twi.read(address),
            _ => units.uart.read(address, hardware.now()),
        }
    }

    /// Returns the cycles for which the write halts the processor.
    #[inline]
    pub(super) fn write(&mut self, address: u16, value: u8) -> u64 {
        let Self { hardware, units } = self;
        match address {
            _ if ports::REGISTERS.contains(&address) => {
                units
                    .ports
                    .write(address, value, hardware, units.twi.is_enabled());
            }
            _ if eeprom::REGISTERS.contains(&address) => {
                return units.eeprom.write(address, value, hardware);
            }
            _ if spi::REGISTERS.contains(&address) => {
                units.spi.write(address, value, hardware, &units.ports)
            }
            _ if adc::REGISTERS.contains(&address) => {
                units.adc.write(address, value, hardware.now())
            }
            _ if twi::REGISTERS.contains(&address) => units.twi.write(address, value, hardware),
            _ => units.uart.write(address, value, hardware),
        }
        0
    }
}
