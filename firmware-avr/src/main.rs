//! The firmware on the box's ATmega328P: pins, buses and the main loop, and nothing else.
//! `docs/hardware.md` has the wiring and the reason for each precaution.

#![no_std]
#![no_main]
#![feature(abi_avr_interrupt, asm_experimental_arch)]

mod chip;
mod clock;
mod crash;
mod eeprom;
mod noise;
mod pins;
mod spi;
mod twi;
mod uart;

use core::mem::MaybeUninit;

use firmware_core::drivers::{I2cMcp23017, SpiMax6954, Ws2801};
use firmware_core::{Firmware, Peripherals, Platform};

struct Atmega328p;

impl Platform for Atmega328p {
    type Display = SpiMax6954<spi::Device>;
    type Expander = I2cMcp23017<twi::Bus>;
    type Strand = Ws2801<pins::StrandData, pins::StrandClock>;
    type Eeprom = eeprom::Eeprom;
    type Serial = uart::Uart;
    type Clock = clock::Clock;
    type Noise = noise::FloatingPin;
}

#[avr_device::entry]
#[allow(
    static_mut_refs,
    reason = "`entry` lends the static to this function alone"
)]
fn main() -> ! {
    // A static has a fixed address, which makes for smaller code than a place on the stack.
    static mut FIRMWARE: MaybeUninit<Firmware<Atmega328p>> = MaybeUninit::uninit();

    chip::take_over();
    let firmware = set_up(FIRMWARE);
    loop {
        chip::sleep_until_woken();
        firmware.poll();
    }
}

// Not inlined, so that the stack it builds the firmware on is given back.
#[inline(never)]
fn set_up(place: &mut MaybeUninit<Firmware<Atmega328p>>) -> &mut Firmware<Atmega328p> {
    let (data, clock) = pins::set_up();
    place.write(Firmware::new(Peripherals {
        displays: spi::set_up().map(SpiMax6954::new),
        expander: I2cMcp23017::new(twi::Bus::set_up()),
        strand: Ws2801::new(data, clock),
        eeprom: eeprom::Eeprom,
        serial: uart::Uart::set_up(),
        clock: clock::Clock::set_up(),
        noise: noise::FloatingPin,
    }))
}
