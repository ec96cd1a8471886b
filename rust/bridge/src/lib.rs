//! Pigiron's bridge.
