//! A column of numbers, any of which may be null.

use std::rc::Rc;

use crate::NO_ROW;

/// Numbers with a null mask. The number under a null is arbitrary.
#[derive(Clone, Debug, Default)]
pub struct Numbers<T> {
    values: Rc<Vec<T>>,
    nulls: Option<Rc<Vec<bool>>>,
}

impl<T: Copy + Default> Numbers<T> {
    /// A column from its values and, if any is null, a mask of the same length.
    pub fn new(values: Vec<T>, nulls: Option<Vec<bool>>) -> Self {
        Self { values: Rc::new(values), nulls: nulls.map(Rc::new) }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Every row's number, null or not.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The null mask; `None` means that no row is null.
    pub fn nulls(&self) -> Option<&[bool]> {
        self.nulls.as_deref().map(Vec::as_slice)
    }

    /// Whether `row` is null.
    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls[row])
    }

    /// The number in `row`.
    #[inline]
    pub fn get(&self, row: usize) -> Option<T> {
        (!self.is_null(row)).then(|| self.values[row])
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<T>> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Applies `f` to every number, also to those under nulls, which stay null.
    pub fn map<U>(&self, f: impl Fn(T) -> U) -> Numbers<U> {
        Numbers {
            values: Rc::new(self.values.iter().map(|&value| f(value)).collect()),
            nulls: self.nulls.clone(),
        }
    }

    /// Like [`Self::map`] for two columns; a row is null if it is null in either.
    pub fn zip<U>(&self, other: &Self, f: impl Fn(T, T) -> U) -> Numbers<U> {
        let values = self.values.iter().zip(other.values()).map(|(&a, &b)| f(a, b)).collect();
        let nulls = match (&self.nulls, &other.nulls) {
            (Some(a), Some(b)) => Some(Rc::new(a.iter().zip(b.iter()).map(|(a, b)| a | b).collect())),
            (a, b) => a.clone().or_else(|| b.clone()),
        };
        Numbers { values: Rc::new(values), nulls }
    }

    /// The given rows, in the given order; [`NO_ROW`] gives a null.
    pub fn take(&self, rows: &[u32]) -> Self {
        let values =
            rows.iter().map(|&row| self.values.get(row as usize).copied().unwrap_or_default()).collect();
        let any_null = self.nulls.is_some() || rows.iter().fold(false, |any, &row| any | (row == NO_ROW));
        let nulls =
            any_null.then(|| rows.iter().map(|&row| row == NO_ROW || self.is_null(row as usize)).collect());
        Self::new(values, nulls)
    }

    /// Adds `other`'s rows at the end.
    pub fn append(&mut self, other: &Self) {
        if self.nulls.is_some() || other.nulls.is_some() {
            let len = self.len();
            let nulls = Rc::make_mut(self.nulls.get_or_insert_with(|| Rc::new(vec![false; len])));
            nulls.extend((0..other.len()).map(|row| other.is_null(row)));
        }
        Rc::make_mut(&mut self.values).extend_from_slice(other.values());
    }

    /// The bytes that the rows occupy.
    pub fn bytes(&self) -> usize {
        size_of_val(self.values()) + self.nulls().map_or(0, <[bool]>::len)
    }
}

impl<T: Copy + Default> FromIterator<Option<T>> for Numbers<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Option<T>>>(rows: I) -> Self {
        let mut null_rows = Vec::new();
        let values: Vec<T> = (rows.into_iter().enumerate())
            .map(|(row, value)| {
                value.unwrap_or_else(|| {
                    null_rows.push(row);
                    T::default()
                })
            })
            .collect();
        let nulls = (!null_rows.is_empty()).then(|| {
            let mut nulls = vec![false; values.len()];
            null_rows.iter().for_each(|&row| nulls[row] = true);
            nulls
        });
        Self::new(values, nulls)
    }
}
