//! Shows by a scan that written text would be cut as it was meant.

use super::{Index, Range, Scanner};

impl Scanner {
    /// The first row and field of `data` whose length is not the expected one.
    pub fn first_miscut<R: IntoIterator<Item = usize>>(
        &self,
        data: &[u8],
        lengths: impl IntoIterator<Item = R>,
    ) -> Option<(usize, usize)> {
        let mut index = Index::default();
        // A fault leaves its row out of the index, which shows below.
        let fault = self.scan(Range::all(data, true), &mut index).err();
        let mut start = 0;
        for (number, lengths) in lengths.into_iter().enumerate() {
            let ends =
                index.rows.get(number).map(|row| &index.ends[row.first as usize..][..row.width as usize]);
            let mut width = 0;
            for length in lengths {
                let end = start + length;
                let wrong = match ends {
                    Some(ends) => ends.get(width) != Some(&(end as u32)),
                    None => fault.as_ref().is_none_or(|&(at, _)| at <= end),
                };
                if wrong {
                    return Some((number, width));
                }
                (start, width) = (end + self.field.len(), width + 1);
            }
            if ends.is_none_or(|ends| ends.len() != width) {
                return Some((number, width.saturating_sub(1)));
            }
            start = start - self.field.len() + self.ending.written().len();
        }
        None
    }
}
