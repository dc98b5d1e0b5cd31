//! The whole behaviour of the Lights Out Arcade Box.
