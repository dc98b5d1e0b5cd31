//! The I2C bus to the button expander, at 100 kHz on the chip's own pull-ups.
//!
//! The processor sleeps through each byte. Every wait has a time-out, and every failure frees the bus.

use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, Operation};

use crate::chip::{self, registers};
use crate::clock::millis;

/// 16 MHz / (16 + 2 x 72) is 100 kHz.
const BIT_RATE: u8 = 72;
/// Two ticks are at least a millisecond, which is ten times what a byte takes.
const TIMEOUT_TICKS: u8 = 2;
/// Slow, as the internal pull-ups are weak.
const RECOVERY_HALF_CLOCK_US: u16 = 8;

// Status codes after a step that went well.
const STARTED: u8 = 0x08;
const RESTARTED: u8 = 0x10;
const WRITE_ADDRESS_ACKED: u8 = 0x18;
const DATA_ACKED: u8 = 0x28;
const READ_ADDRESS_ACKED: u8 = 0x40;
const RECEIVED: u8 = 0x50;
const RECEIVED_LAST: u8 = 0x58;

// Only ends the sleep. The flag stays set for the main loop, which is waiting and not writing.
#[avr_device::interrupt(atmega328p)]
fn TWI() {
    registers().TWI.twcr().write(|w| w.twen().set_bit());
}

pub struct Bus(());

impl Bus {
    pub fn set_up() -> Self {
        let twi = registers().TWI;
        twi.twsr().reset();
        twi.twbr().write(|w| w.set(BIT_RATE));
        // A reset in the middle of a transfer can leave the expander holding the data line.
        free_bus();
        Self(())
    }
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl I2c for Bus {
    /// Each operation gets a start of its own, which suits a write followed by a read.
    #[inline(always)]
    fn transaction(
        &mut self,
        address: u8,
        operations: &mut [Operation<'_>],
    ) -> Result<(), ErrorKind> {
        let mut started = STARTED;
        let transferred = is_sda_high()
            && operations.iter_mut().all(|operation| {
                let status = core::mem::replace(&mut started, RESTARTED);
                match operation {
                    Operation::Write(bytes) => write(status, address, bytes),
                    Operation::Read(bytes) => read(status, address, bytes),
                }
            });
        if finish(transferred) {
            Ok(())
        } else {
            Err(ErrorKind::Bus)
        }
    }
}

#[inline(never)]
fn write(started: u8, address: u8, bytes: &[u8]) -> bool {
    step(started)
        && send(address << 1, WRITE_ADDRESS_ACKED)
        && bytes.iter().all(|&byte| send(byte, DATA_ACKED))
}

fn read(started: u8, address: u8, bytes: &mut [u8]) -> bool {
    let mut left = bytes.len();
    step(started)
        && send(address << 1 | 1, READ_ADDRESS_ACKED)
        && bytes.iter_mut().all(|byte| {
            left -= 1;
            let received = step(if left > 0 { RECEIVED } else { RECEIVED_LAST });
            *byte = registers().TWI.twdr().read().bits();
            received
        })
}

fn send(byte: u8, expected: u8) -> bool {
    registers().TWI.twdr().write(|w| w.set(byte));
    step(expected)
}

/// Takes the step that should end in the `expected` status, and says whether it did.
#[inline(never)]
fn step(expected: u8) -> bool {
    let twi = registers().TWI;
    twi.twcr().write(|w| {
        w.twint().set_bit().twen().set_bit().twie().set_bit();
        w.twsta()
            .bit(expected <= RESTARTED)
            .twea()
            .bit(expected == RECEIVED)
    });
    let began = millis() as u8;
    let is_done = || twi.twcr().read().twint().bit_is_set();
    chip::sleep_until(|| is_done() || (millis() as u8).wrapping_sub(began) >= TIMEOUT_TICKS);
    is_done() && twi.twsr().read().bits() == expected
}

/// Ends a transaction, and says whether all of it went well.
#[inline(never)]
fn finish(transferred: bool) -> bool {
    let twi = registers().TWI;
    if transferred {
        twi.twcr()
            .write(|w| w.twint().set_bit().twen().set_bit().twsto().set_bit());
        // A stop raises no interrupt. It takes 160 cycles, and this allows ten times that.
        if (0..u8::MAX).any(|_| twi.twcr().read().twsto().bit_is_clear()) {
            return true;
        }
    }
    free_bus();
    false
}

fn is_sda_high() -> bool {
    registers().PORTC.pinc().read().pc4().bit_is_set()
}

/// Clocks the expander until it lets go of the data line, then sends a stop.
#[inline(never)]
fn free_bus() {
    registers().TWI.twcr().reset();
    set_lines(true, true);
    for _ in 0..9u8 {
        if is_sda_high() {
            break;
        }
        set_lines(false, true);
        set_lines(true, true);
    }
    // The data line falls and rises under a high clock: a start and a stop, which end any transfer.
    set_lines(true, false);
    set_lines(true, true);
}

/// Releases each line to its pull-up, or pulls it low. A line is never driven high.
#[inline(never)]
fn set_lines(scl_high: bool, sda_high: bool) {
    let port = registers().PORTC;
    port.ddrc().reset();
    port.portc()
        .write(|w| w.pc5().bit(scl_high).pc4().bit(sda_high));
    port.ddrc()
        .write(|w| w.pc5().bit(!scl_high).pc4().bit(!sda_high));
    chip::spin(RECOVERY_HALF_CLOCK_US);
}
