//! The serial line, with a ring in each direction that an interrupt serves.

use core::sync::atomic::{AtomicU8, Ordering::SeqCst};

use crate::chip::{self, registers};

/// At double speed this is 0.8% slow, where single speed would be 2.1% fast.
const DIVIDER: u16 = {
    let baud = firmware_core::protocol::BAUD_RATE;
    ((16_000_000 / 8 + baud / 2) / baud - 1) as u16
};

/// Eleven milliseconds of input.
static RECEIVED: Ring<64> = Ring::new();
/// Refilled on every tick, in which six bytes go out.
static TO_SEND: Ring<16> = Ring::new();

/// A queue with one writer and one reader. `N` is a power of two.
struct Ring<const N: usize> {
    written: AtomicU8,
    read: AtomicU8,
    bytes: [AtomicU8; N],
}

impl<const N: usize> Ring<N> {
    const fn new() -> Self {
        Self {
            written: AtomicU8::new(0),
            read: AtomicU8::new(0),
            bytes: [const { AtomicU8::new(0) }; N],
        }
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        usize::from(
            self.written
                .load(SeqCst)
                .wrapping_sub(self.read.load(SeqCst)),
        ) < N
    }

    /// Call only if there is room.
    #[inline(always)]
    fn push(&self, byte: u8) {
        let written = self.written.load(SeqCst);
        self.bytes[usize::from(written) % N].store(byte, SeqCst);
        self.written.store(written.wrapping_add(1), SeqCst);
    }

    #[inline(always)]
    fn pop(&self) -> Option<u8> {
        let read = self.read.load(SeqCst);
        if read == self.written.load(SeqCst) {
            return None;
        }
        let byte = self.bytes[usize::from(read) % N].load(SeqCst);
        self.read.store(read.wrapping_add(1), SeqCst);
        Some(byte)
    }
}

#[avr_device::interrupt(atmega328p)]
fn USART_RX() {
    let byte = registers().USART0.udr0().read().bits();
    // A lost byte fails its frame's checksum, and the host sends the frame again.
    if RECEIVED.has_room() {
        RECEIVED.push(byte);
    }
    // Only the end of a frame needs a poll before the next tick.
    if byte == 0 {
        chip::wake();
    }
}

#[avr_device::interrupt(atmega328p)]
fn USART_UDRE() {
    match TO_SEND.pop() {
        Some(byte) => _ = registers().USART0.udr0().write(|w| w.set(byte)),
        None => enable(false),
    }
}

/// A plain write, so the main loop and the handler cannot undo each other's work.
#[inline(always)]
fn enable(is_sending: bool) {
    let control = registers().USART0;
    control.ucsr0b().write(|w| {
        w.rxen0()
            .set_bit()
            .txen0()
            .set_bit()
            .rxcie0()
            .set_bit()
            .udrie0()
            .bit(is_sending)
    });
}

pub struct Uart(());

impl Uart {
    /// Sets every register, as the bootloader used other values.
    pub fn set_up() -> Self {
        let usart = registers().USART0;
        // Switching the receiver off empties it.
        usart.ucsr0b().reset();
        usart.ucsr0a().write(|w| w.u2x0().set_bit());
        usart.ucsr0c().write(|w| w.ucsz0().chr8());
        usart.ubrr0().write(|w| w.set(DIVIDER));
        enable(false);
        Self(())
    }
}

impl firmware_core::Serial for Uart {
    fn receive(&mut self) -> Option<u8> {
        RECEIVED.pop()
    }

    fn can_send(&mut self) -> bool {
        TO_SEND.has_room()
    }

    fn send(&mut self, byte: u8) {
        TO_SEND.push(byte);
        enable(true);
    }
}
