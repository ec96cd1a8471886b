//! How much a map task takes.

use pigiron_plan::Sample;

use crate::script::Script;
use crate::{GB, MB, VISIBLE};

/// In megabytes, for a count of 10 GB.
fn task_size(sample: Sample, change: impl Fn(&mut Script)) -> Option<(u64, u64)> {
    let mut script = Script::on_map_reduce();
    let a = script.load("a", 10 * GB);
    let counts = script.count(&a, 0, VISIBLE);
    script.store(&counts);
    script.samples.insert("a", sample);
    change(&mut script);
    script.stages()[0].task_size.map(|size| (size.input_bytes / MB, size.sort_buffer / MB))
}

fn sending(sent_bytes: u64) -> Sample {
    Sample { sent_bytes, ..Sample::default() }
}

#[test]
fn a_task_takes_the_blocks_that_fill_its_buffer_once() {
    assert_eq!(task_size(sending(MB), |_| {}), Some((1024, 16)));
    assert_eq!(task_size(sending(5 * GB), |_| {}), Some((320, 200)));
    assert_eq!(task_size(sending(20 * GB), |_| {}), Some((128, 200)));
}

#[test]
fn a_slower_task_takes_less_and_the_users_settings_rule() {
    assert_eq!(task_size(sending(MB), |script| script.context.loads[0].is_near = false), Some((512, 16)));
    assert_eq!(task_size(Sample { needs_jvm: true, ..sending(MB) }, |_| {}), None);
    assert_eq!(task_size(sending(MB), |script| script.context.loads[0].split_bytes = None), None);
    assert_eq!(task_size(sending(MB), |script| script.context.sort_buffer = [64 * MB; 2]), Some((1024, 64)));
}
