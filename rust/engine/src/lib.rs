//! Pigiron's engine.
