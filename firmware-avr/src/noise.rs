//! A seed from the analog pin A0, which the box leaves unconnected.

use crate::chip::registers;

pub struct FloatingPin;

impl firmware_core::Noise for FloatingPin {
    fn sample(&mut self) -> u8 {
        let adc = registers().ADC;
        // The supply is the one reference that is safe whatever AREF is wired to.
        adc.admux().write(|w| w.refs().avcc().mux().adc0());
        adc.adcsra()
            .write(|w| w.aden().set_bit().adsc().set_bit().adps().prescaler_128());
        while adc.adcsra().read().adsc().bit_is_set() {}
        let reading = adc.adc().read().bits();
        adc.adcsra().reset();
        reading as u8
    }
}
