//! The box's wiring, and the strand's two pins.

use core::convert::Infallible;

use embedded_hal::digital::{ErrorType, OutputPin};

use crate::chip::registers;

/// Gives every pin of ports B and D its job.
#[inline(never)]
pub fn set_up() -> (StrandData, StrandClock) {
    let chip = registers();
    // The chip selects (D8, D9) go high before they become outputs, or they would end a frame of no
    // clocks. SS (D10) is unused, but as an input it could knock the SPI out of master mode.
    chip.PORTB
        .portb()
        .write(|w| w.pb0().set_bit().pb1().set_bit().pb2().set_bit());
    chip.PORTB.ddrb().write(|w| {
        w.pb0()
            .set_bit()
            .pb1()
            .set_bit()
            .pb2()
            .set_bit()
            .pb3()
            .set_bit()
            .pb5()
            .set_bit()
    });
    // RX (D0) is pulled up, so that a box without a cable hears no noise.
    chip.PORTD.portd().write(|w| w.pd0().set_bit());
    chip.PORTD
        .ddrd()
        .write(|w| w.pd5().set_bit().pd6().set_bit());
    (StrandData(()), StrandClock(()))
}

macro_rules! strand_pin {
    ($(#[$doc:meta])* $name:ident, $bit:ident, $extra_high_cycles:literal) => {
        $(#[$doc])*
        pub struct $name(());

        impl ErrorType for $name {
            type Error = Infallible;
        }

        impl OutputPin for $name {
            #[inline(always)]
            fn set_low(&mut self) -> Result<(), Infallible> {
                registers().PORTD.portd().modify(|_, w| w.$bit().clear_bit());
                Ok(())
            }

            #[inline(always)]
            fn set_high(&mut self) -> Result<(), Infallible> {
                registers().PORTD.portd().modify(|_, w| w.$bit().set_bit());
                for _ in 0..$extra_high_cycles {
                    avr_device::asm::nop();
                }
                Ok(())
            }
        }
    };
}

strand_pin! {
    /// D5.
    StrandData, pd5, 0
}
strand_pin! {
    /// D6. Its pulses are stretched to keep it under 1 MHz, above which such strands flicker.
    StrandClock, pd6, 3
}
