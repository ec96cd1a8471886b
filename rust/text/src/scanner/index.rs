//! What a scan finds.

/// A record in the buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub start: u32,
    /// Where the record after it starts.
    pub next: u32,
    /// Its first entry in [`Index::ends`].
    pub first: u32,
    /// Its number of fields.
    pub width: u32,
}

/// The records and fields of one scan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub rows: Vec<Row>,
    /// Where each field ends. Entries that no row refers to are scratch space.
    pub ends: Vec<u32>,
    /// Whether some field is in quotes.
    pub quoted: bool,
    /// Whether some field's value is not a slice of it: it has an escape, a doubled quote or the like.
    pub encoded: bool,
    /// Whether an empty field is an empty value, not a null.
    pub keeps_empty: bool,
}

impl Index {
    /// Where `row`'s delimiter starts.
    #[inline]
    pub fn end_of(&self, row: &Row) -> usize {
        self.ends[(row.first + row.width - 1) as usize] as usize
    }
}

/// Writes `base` plus the place of each set bit to `out`, and returns how many. It writes in runs of fixed
/// length, junk and all, because a branch for each bit would be mispredicted.
#[inline(always)]
pub(super) fn flatten(mut bits: u64, base: u32, out: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for run in out.as_chunks_mut::<8>().0 {
        if bits == 0 {
            break;
        }
        for slot in run {
            *slot = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}
