//! Blocking reads of HDFS files through hdfs-native.
//!
//! The caller decides whether a file may be read this way: it must be closed, outside any encryption zone, and on a
//! cluster with simple authentication. After any error, Hadoop's own stream can go on from [`Reader::position`].

mod file_system;
mod reader;
mod runtime;

pub use file_system::FileSystem;
pub use reader::Reader;

#[cfg(test)]
mod tests {
    #[test]
    fn the_level_at_which_tokens_are_printed_is_compiled_out() {
        assert!(log::STATIC_MAX_LEVEL < log::Level::Debug);
    }
}
