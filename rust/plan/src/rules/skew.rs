//! Decides which keys of a shuffled join are shared among reducers, and by how many.

use std::collections::BTreeMap;

use pigiron_join::HotKey;

use super::Planner;
use super::sides::WINDOWS;
use crate::{Join, JoinKind, NodeId, Note};

/// Without a sample, every key of a skewed join's left input is shared by this many reducers.
const BLIND_WAYS: u32 = 4;
/// Unasked, only a key with this part of a reducer's fair share is worth the repeated rows.
const UNASKED_LOAD: f64 = 0.5;
/// Nor is a plain join sampled if one reducer would get through it all in a moment.
const UNASKED_BYTES: u64 = 1 << 20;

/// A key whose rows on one side are dealt out among several reducers.
pub struct SharedKey {
    scattered_side: usize,
    ways: u32,
    rows: f64,
}

/// The shared keys by their hashes. `None` stands for every other key.
pub type SharedKeys = BTreeMap<Option<i64>, SharedKey>;

/// The shared keys as one side must route them.
pub fn hot_keys(keys: &SharedKeys, side: usize) -> Vec<HotKey> {
    keys.iter()
        .map(|(&hash, key)| HotKey { hash, ways: key.ways, scattered: key.scattered_side == side })
        .collect()
}

impl Planner<'_> {
    pub(super) fn shared_keys(&mut self, node: NodeId, join: &Join, reducers: u32) -> SharedKeys {
        let (mut shared, is_asked) = (SharedKeys::new(), join.asked == JoinKind::Skewed);
        if reducers == 1 || (!is_asked && self.text_bytes(node) < UNASKED_BYTES) {
            return shared;
        }
        let inputs = self.plan.nodes[node].inputs.clone();
        let sample =
            |(input, side): (NodeId, &crate::JoinSide)| self.sample(input, &side.key, Vec::new(), WINDOWS);
        let samples: Vec<_> = inputs.into_iter().zip(&join.sides).map(sample).collect();
        let all_rows = samples.iter().flatten().map(|sample| sample.rows).sum::<u64>() as f64;
        // This is what one key may add to a reducer, as a part of the reducer's fair share.
        let allowed = self.context.skew_share * 2.0 / 3.0;
        for (side, sample) in
            samples.iter().enumerate().filter_map(|(side, sample)| Some((side, sample.as_ref()?)))
        {
            // Dealt out, a tested side's rows would each be the first of their key somewhere.
            for key in sample.common_keys.iter().filter(|_| !join.sides[side].is_only_tested) {
                let rows = key.share * sample.rows as f64;
                let load = if is_asked { key.share } else { rows / all_rows } * f64::from(reducers);
                let ways = reducers.min((load / allowed).ceil() as u32);
                let is_hottest = shared.get(&Some(key.hash)).is_none_or(|rival| rival.rows < rows);
                if ways > 1 && (is_asked || load > UNASKED_LOAD) && is_hottest {
                    shared.insert(Some(key.hash), SharedKey { scattered_side: side, ways, rows });
                    let (text, percent, of) = (&key.text, 100.0 * key.share, &join.sides[side].alias);
                    self.notes.push(Note::Remark(format!(
                        "hot key {text} in {} has {percent:.1}% of the rows of {of} and gets {ways} of {reducers} reducers",
                        join.alias
                    )));
                }
            }
        }
        if join.asked == JoinKind::Plain && !shared.is_empty() {
            self.notes.push(Note::Strategy(self.plan.nodes[node].origin, "skewed".into()));
        }
        // A preserved right row could not learn whether any of its reducers had a match.
        if is_asked && samples[0].is_none() && !join.sides[1].is_preserved {
            shared.insert(None, SharedKey { scattered_side: 0, ways: reducers.min(BLIND_WAYS), rows: 0.0 });
        }
        shared
    }
}
