//! Pigiron's join.
