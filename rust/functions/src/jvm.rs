//! What a kernel asks its task's JVM, and how it remembers the answers.

use std::collections::HashMap;
use std::rc::Rc;

/// Puts a question and its argument to `pigiron.values.Conventions`, which says what the numbers in the
/// answer mean. The JVM's zone data, locale and version of Pig all have a say in some functions.
pub type Ask = Rc<dyn Fn(&str, &str) -> Option<String>>;

/// Whether the answer to a question without an argument is yes.
pub fn affirms(ask: &Ask, question: &str) -> bool {
    ask(question, "").is_some_and(|answer| answer == "true")
}

/// More than there are zones.
const MOST_ENTRIES: usize = 1024;

/// What has been made of some texts, such as patterns. Most columns repeat the last one.
pub struct Memo<T> {
    entries: Vec<(Vec<u8>, Option<T>)>,
    places: HashMap<Vec<u8>, usize>,
    last: usize,
}

/// Patterns and names are short, and a few comparisons of words cost less than a call of `memcmp`.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            8..=16 => a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk(),
            0..8 => a.iter().zip(b).all(|(a, b)| a == b),
            _ => a == b,
        }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: HashMap::new(), last: 0 }
    }
}

impl<T> Memo<T> {
    #[inline]
    pub fn get(&mut self, text: &[u8], make: impl FnOnce() -> Option<T>) -> Option<&T> {
        if self.entries.get(self.last).is_none_or(|(last, _)| !is_same(last, text)) {
            self.find(text, make);
        }
        self.entries[self.last].1.as_ref()
    }

    #[inline(never)]
    fn find(&mut self, text: &[u8], make: impl FnOnce() -> Option<T>) {
        if let Some(&place) = self.places.get(text) {
            self.last = place;
            return;
        }
        if self.entries.len() == MOST_ENTRIES {
            *self = Self::default();
        }
        self.last = self.entries.len();
        self.places.insert(text.to_vec(), self.last);
        self.entries.push((text.to_vec(), make()));
    }
}
