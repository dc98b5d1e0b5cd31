//! The SPI bus to the two display drivers: mode 0 at 1 MHz, as the old sketch proved, and write only.

use embedded_hal::spi::{ErrorKind, ErrorType, Operation, SpiDevice};

use crate::chip::registers;

/// One display driver: the bus and its chip select.
pub struct Device {
    is_top: bool,
}

/// The top and the bottom row. The pins must have been set up.
pub fn set_up() -> [Device; 2] {
    let spi = registers().SPI;
    spi.spcr()
        .write(|w| w.spe().set_bit().mstr().set_bit().spr().fosc_16_8());
    spi.spsr().reset();
    // Reading both clears a finished transfer that a panic left behind.
    spi.spsr().read();
    spi.spdr().read();
    [Device { is_top: true }, Device { is_top: false }]
}

impl ErrorType for Device {
    type Error = ErrorKind;
}

impl SpiDevice for Device {
    #[inline(always)]
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), ErrorKind> {
        let port = registers().PORTB;
        match self.is_top {
            true => port.portb().modify(|_, w| w.pb1().clear_bit()),
            false => port.portb().modify(|_, w| w.pb0().clear_bit()),
        };
        let result = operations.iter().try_for_each(|operation| match operation {
            Operation::Write(bytes) => {
                bytes.iter().copied().for_each(send);
                Ok(())
            }
            // MISO is not connected.
            _ => Err(ErrorKind::Other),
        });
        port.portb()
            .modify(|_, w| w.pb0().set_bit().pb1().set_bit());
        result
    }
}

fn send(byte: u8) {
    let spi = registers().SPI;
    spi.spdr().write(|w| w.set(byte));
    while spi.spsr().read().spif().bit_is_clear() {}
}
