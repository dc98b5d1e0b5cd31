//! The box in a window, a terminal or a script.
