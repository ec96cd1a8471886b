//! Pigiron's functions.
