//! What passed over the wires, for traces and inspectors.

use super::Nanos;

/// One thing on one of the box's wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal {
    /// A display's chip select changed.
    ChipSelect {
        /// 0 for the top row, 1 for the bottom.
        row: usize,
        /// Whether the line is now low.
        selected: bool,
    },
    /// Eight SPI clocks, in mode 0.
    SpiByte(u8),
    /// An I2C start or repeated start.
    I2cStart,
    /// Nine I2C clocks. The first byte after a start is the address, whose low bit means read.
    I2cByte {
        /// The byte, whoever sent it.
        value: u8,
        /// Whether the other side acknowledged it.
        acked: bool,
    },
    /// An I2C stop.
    I2cStop,
    /// A lone pulse on SCL, to free the bus.
    I2cRecoveryClock,
    /// The strand's data line changed.
    StrandData(bool),
    /// The strand's clock line changed.
    StrandClock(bool),
    /// Ten bit times on the box's RX line.
    SerialToBox(u8),
    /// Ten bit times on the box's TX line.
    SerialFromBox(u8),
}

/// A [`Signal`] and its time. On each bus they are in order and do not overlap, but a serial byte
/// is logged only once it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// When it began.
    pub at: Nanos,
    /// How long it took; 0 for an edge.
    pub duration: Nanos,
    /// What it was.
    pub signal: Signal,
}
