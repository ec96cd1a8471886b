//! Sends the log to the task's stderr.

use log::LevelFilter;
use log4rs::Config;
use log4rs::append::console::{ConsoleAppender, Target};
use log4rs::config::{Appender, Root};
use log4rs::encode::pattern::PatternEncoder;

use crate::boundary::Result;

/// `level` runs from 1, for errors only, to 4 for debugging.
pub fn start(level: i32) -> Result<()> {
    let level = LevelFilter::iter().nth(level as usize).unwrap_or(LevelFilter::Info);
    let layout = PatternEncoder::new("{l} pigiron: {m}{n}");
    let stderr = ConsoleAppender::builder().target(Target::Stderr).encoder(Box::new(layout)).build();
    let config = Config::builder().appender(Appender::builder().build("stderr", Box::new(stderr)));
    log4rs::init_config(config.build(Root::builder().appender("stderr").build(level))?)?;
    Ok(())
}
