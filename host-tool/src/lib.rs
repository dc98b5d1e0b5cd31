//! The companion of the box on a PC.
