//! CRC-16/IBM-3740, for frames and for what is stored.

/// The checksum of no bytes.
pub(crate) const START: u16 = 0xFFFF;

/// Takes one more byte into `crc`. A whole byte at a time and no table: polynomial 0x1021 has so
/// few terms that its table entry is three shifts of one byte.
#[inline(never)]
pub(crate) fn update(crc: u16, byte: u8) -> u16 {
    let [high, low] = crc.to_be_bytes();
    let mut quotient = high ^ byte;
    quotient ^= quotient >> 4;
    u16::from_be_bytes([
        low ^ (quotient << 4) ^ (quotient >> 3),
        quotient ^ (quotient << 5),
    ])
}

/// The CRC-16/IBM-3740 (also called CCITT-FALSE) of `bytes`.
#[inline(never)]
pub fn checksum(bytes: &[u8]) -> u16 {
    bytes.iter().fold(START, |crc, &byte| update(crc, byte))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_crc_crate() {
        let reference = crc::Crc::<u16>::new(&crc::CRC_16_IBM_3740);
        assert_eq!(super::checksum(b"123456789"), 0x29B1);
        for [first, second] in (0..=u16::MAX).map(u16::to_le_bytes) {
            let bytes = [first, second, 0xA5];
            assert_eq!(super::checksum(&bytes), reference.checksum(&bytes));
        }
    }
}
