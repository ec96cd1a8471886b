//! Hands the planner's result to Java, as names and values that `pigiron.bridge.PlannedStage` reads.

use std::fmt::Display;

use pigiron_plan::{Note, SideUse, Sink, Source, Stage};

use crate::boundary::Result;

/// Each stage's entries start with one named `stage`, and each note is an entry before them.
pub fn entries(stages: &[Stage], notes: &[Note]) -> Result<Vec<(String, String)>> {
    let mut entries = Vec::new();
    let mut add = |name: &str, value: &dyn Display| entries.push((name.to_owned(), value.to_string()));
    for note in notes {
        match note {
            Note::Strategy(origin, how) => add("strategy", &format!("{origin} {how}")),
            Note::Remark(sentence) => add("remark", sentence),
        }
    }
    for stage in stages {
        add("stage", &stage.description);
        add("plan", &serde_json::to_string(&stage.plan)?);
        add("broadcasts", &list(&stage.broadcasts));
        add("callbacks", &list(&stage.callbacks));
        add("origins", &list(&stage.origins));
        for (name, wanted) in
            [("replicated", SideUse::Replicated), ("keys", SideUse::Keys), ("searched", SideUse::Searched)]
        {
            add(name, &list(stage.side_loads.iter().filter(|side| side.1 == wanted).map(|side| side.0)));
        }
        match &stage.source {
            Source::Load { load, is_merged } => add(if *is_merged { "mergedLoad" } else { "load" }, load),
            Source::Pig { origin, columns } => {
                add("pig", origin);
                add("columns", &list(columns));
            }
            Source::Split(sender) => add("split", sender),
            Source::Union(senders) => add("union", &list(senders)),
            Source::Shuffle { senders, reducers } => {
                add("shuffle", &list(senders));
                add("reducers", &if reducers.is_fixed { i64::from(reducers.count) } else { -1 });
                add("isExclusive", &reducers.is_exclusive);
            }
        }
        if let Some(size) = stage.task_size {
            add("inputBytes", &size.input_bytes);
            add("sortBuffer", &size.sort_buffer);
        }
        match stage.sink {
            Sink::Output(number) => add("output", &number),
            Sink::Forward => add("sends", &"forward"),
            Sink::Broadcast => add("sends", &"broadcast"),
            Sink::Shuffle => add("sends", &"shuffle"),
        }
    }
    Ok(entries)
}

fn list(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}
