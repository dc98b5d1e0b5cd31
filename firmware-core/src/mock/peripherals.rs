//! `embedded-hal` buses and the firmware's other peripherals, wired to the models with the timing
//! of the real box.

use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::convert::Infallible;
use std::rc::Rc;

use embedded_hal::{digital, i2c, spi};

use super::{Hardware, MICROSECOND, MILLISECOND, Nanos, SerialLine};
use crate::drivers::{I2cMcp23017, SpiMax6954, Ws2801};
use crate::{Clock, Eeprom, Noise, Peripherals, Platform, Serial};

const SPI_BYTE: Nanos = 8 * MICROSECOND;
const I2C_BIT: Nanos = 10 * MICROSECOND;
const I2C_BYTE: Nanos = 9 * I2C_BIT;
const PIN_CHANGE: Nanos = 400;
const RECEIVE_BUFFER: usize = 64;
const SEND_BUFFER: usize = 16;

/// The microcontroller's pins. Every peripheral is a clone of this.
#[derive(Clone)]
pub(super) struct Wiring {
    pub(super) hardware: Rc<RefCell<Hardware>>,
    pub(super) booted_at: Nanos,
    received: Rc<RefCell<VecDeque<u8>>>,
}

pub(super) struct MockPlatform;

impl Platform for MockPlatform {
    type Display = SpiMax6954<DisplayPort>;
    type Expander = I2cMcp23017<Wiring>;
    type Strand = Ws2801<StrandPin, StrandPin>;
    type Eeprom = Wiring;
    type Serial = Wiring;
    type Clock = Wiring;
    type Noise = Wiring;
}

impl Wiring {
    pub(super) fn new(hardware: Rc<RefCell<Hardware>>) -> Self {
        let booted_at = hardware.borrow().now();
        Self {
            hardware,
            booted_at,
            received: Rc::default(),
        }
    }

    pub(super) fn peripherals(&self) -> Peripherals<MockPlatform> {
        let pin = |drive| StrandPin {
            wiring: self.clone(),
            drive,
        };
        Peripherals {
            displays: [0, 1].map(|row| {
                SpiMax6954::new(DisplayPort {
                    wiring: self.clone(),
                    row,
                })
            }),
            expander: I2cMcp23017::new(self.clone()),
            strand: Ws2801::new(
                pin(Hardware::set_strand_data),
                pin(Hardware::set_strand_clock),
            ),
            eeprom: self.clone(),
            serial: self.clone(),
            clock: self.clone(),
            noise: self.clone(),
        }
    }

    /// What the receive interrupt does: bytes that find the buffer full are lost.
    #[inline]
    pub(super) fn take_arrived_bytes(&self) {
        while let Some(byte) = self.hardware.borrow_mut().serial_receive() {
            let mut received = self.received.borrow_mut();
            if received.len() < RECEIVE_BUFFER {
                received.push_back(byte);
            }
        }
    }

    /// The hardware, `duration` later.
    #[inline]
    fn after(&self, duration: Nanos) -> RefMut<'_, Hardware> {
        let mut hardware = self.hardware.borrow_mut();
        let end = hardware.now() + duration;
        hardware.advance_to(end);
        hardware
    }

    fn uptime(&self) -> Nanos {
        self.hardware.borrow().now() - self.booted_at
    }

    fn i2c_operations(
        &self,
        address: u8,
        operations: &mut [i2c::Operation<'_>],
    ) -> Result<(), i2c::ErrorKind> {
        let write = |byte| match self.after(I2C_BYTE).i2c_write(byte, I2C_BYTE) {
            true => Ok(()),
            false => Err(i2c::ErrorKind::NoAcknowledge(
                i2c::NoAcknowledgeSource::Unknown,
            )),
        };
        for operation in operations {
            self.after(I2C_BIT).i2c_start(I2C_BIT);
            match operation {
                i2c::Operation::Write(bytes) => {
                    write(address << 1)?;
                    bytes.iter().try_for_each(|&byte| write(byte))?;
                }
                i2c::Operation::Read(bytes) => {
                    write(address << 1 | 1)?;
                    for (left, byte) in (0..bytes.len()).rev().zip(bytes.iter_mut()) {
                        *byte = self.after(I2C_BYTE).i2c_read(left > 0, I2C_BYTE);
                    }
                }
            }
        }
        Ok(())
    }

    fn is_sda_held(&self) -> bool {
        self.hardware.borrow().expander().holds_sda()
    }
}

impl i2c::ErrorType for Wiring {
    type Error = i2c::ErrorKind;
}

impl i2c::I2c for Wiring {
    fn transaction(
        &mut self,
        address: u8,
        operations: &mut [i2c::Operation<'_>],
    ) -> Result<(), i2c::ErrorKind> {
        let result = if self.is_sda_held() {
            for _ in (0..9).take_while(|_| self.is_sda_held()) {
                self.after(I2C_BIT).i2c_recovery_clock(I2C_BIT);
            }
            Err(i2c::ErrorKind::Bus)
        } else {
            self.i2c_operations(address, operations)
        };
        if !self.is_sda_held() {
            self.after(I2C_BIT).i2c_stop(I2C_BIT);
        }
        result
    }
}

pub(super) struct DisplayPort {
    wiring: Wiring,
    row: usize,
}

impl spi::ErrorType for DisplayPort {
    type Error = spi::ErrorKind;
}

impl spi::SpiDevice for DisplayPort {
    fn transaction(
        &mut self,
        operations: &mut [spi::Operation<'_, u8>],
    ) -> Result<(), spi::ErrorKind> {
        self.wiring
            .after(MICROSECOND)
            .select_display(self.row, true);
        let result = operations.iter().try_for_each(|operation| {
            // MISO is not connected.
            let spi::Operation::Write(bytes) = operation else {
                return Err(spi::ErrorKind::Other);
            };
            for &byte in *bytes {
                self.wiring
                    .after(SPI_BYTE + MICROSECOND)
                    .spi_byte(byte, SPI_BYTE);
            }
            Ok(())
        });
        self.wiring
            .after(MICROSECOND)
            .select_display(self.row, false);
        result
    }
}

pub(super) struct StrandPin {
    wiring: Wiring,
    drive: fn(&mut Hardware, bool),
}

impl digital::ErrorType for StrandPin {
    type Error = Infallible;
}

impl digital::OutputPin for StrandPin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.set_state(digital::PinState::Low)
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.set_state(digital::PinState::High)
    }

    fn set_state(&mut self, state: digital::PinState) -> Result<(), Infallible> {
        (self.drive)(&mut self.wiring.after(PIN_CHANGE), state.into());
        Ok(())
    }
}

impl Eeprom for Wiring {
    fn is_ready(&mut self) -> bool {
        let is_ready = self.hardware.borrow().eeprom().busy_until().is_none();
        if !is_ready {
            // So that a loop that waits for the write comes to an end.
            self.after(MICROSECOND);
        }
        is_ready
    }

    fn read(&mut self, address: u16) -> u8 {
        self.hardware.borrow_mut().eeprom_read(address)
    }

    fn start_write(&mut self, address: u16, value: u8) {
        self.hardware.borrow_mut().eeprom_write(address, value);
    }
}

impl Serial for Wiring {
    fn receive(&mut self) -> Option<u8> {
        self.received.borrow_mut().pop_front()
    }

    fn can_send(&mut self) -> bool {
        self.hardware.borrow().serial_unsent() < SEND_BUFFER
    }

    fn send(&mut self, byte: u8) {
        self.hardware
            .borrow_mut()
            .serial_transmit(byte, SerialLine::BYTE_TIME);
    }
}

impl Clock for Wiring {
    fn millis(&mut self) -> u16 {
        (self.uptime() / MILLISECOND) as u16
    }

    fn micros(&mut self) -> u16 {
        (self.uptime() / MICROSECOND) as u16
    }
}

impl Noise for Wiring {
    fn sample(&mut self) -> u8 {
        self.hardware.borrow_mut().analog_noise()
    }
}
