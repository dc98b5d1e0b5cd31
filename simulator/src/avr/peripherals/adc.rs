//! The analog converter. Every input is a floating pin.

use std::ops::RangeInclusive;

use firmware_core::mock::{Hardware, Nanos};

use super::{NEVER, flag, has, time_at};

const ADCL: u16 = 0x78;
const ADCH: u16 = 0x79;
const ADCSRA: u16 = 0x7A;
pub(super) const REGISTERS: RangeInclusive<u16> = ADCL..=ADCSRA;
const VECTOR: u8 = 21;

const ENABLE: u8 = 1 << 7;
const START: u8 = 1 << 6;
const FINISHED: u8 = 1 << 4;
const INTERRUPT_ENABLE: u8 = 1 << 3;

#[derive(Default)]
pub(super) struct Adc {
    control: u8,
    finished: bool,
    /// The first conversion after enabling takes longer.
    is_warm: bool,
    ends: Option<Nanos>,
    noise: u8,
}

impl Adc {
    pub(super) fn next_event(&self) -> Nanos {
        self.ends.unwrap_or(NEVER)
    }

    pub(super) fn service(&mut self, hardware: &mut Hardware) {
        if self.ends.take_if(|ends| *ends <= hardware.now()).is_some() {
            self.noise = hardware.analog_noise();
            self.finished = true;
            self.is_warm = true;
        }
    }

    pub(super) fn interrupt(&self) -> Option<u8> {
        (self.finished && has(self.control, INTERRUPT_ENABLE)).then_some(VECTOR)
    }

    pub(super) fn acknowledge(&mut self, vector: u8) {
        self.finished &= vector != VECTOR;
    }

    pub(super) fn read(&self, address: u16) -> u8 {
        match address {
            ADCL => self.noise,
            ADCH => 1,
            _ => self.control | flag(self.ends.is_some(), START) | flag(self.finished, FINISHED),
        }
    }

    pub(super) fn write(&mut self, address: u16, value: u8, now: Nanos) {
        if address != ADCSRA {
            return;
        }
        self.control = value & !(START | FINISHED);
        self.finished &= !has(value, FINISHED);
        if !has(value, ENABLE) {
            (self.is_warm, self.ends) = (false, None);
        } else if has(value, START) && self.ends.is_none() {
            let clocks = if self.is_warm { 13 } else { 25 };
            self.ends = Some(now + time_at(clocks << (value & 7).max(1)));
        }
    }
}
