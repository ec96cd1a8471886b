//! Pigiron's text.
