//! Lights Out algebra for any board.
