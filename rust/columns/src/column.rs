//! A column of any type.

use serde::{Deserialize, Serialize};

use crate::{NO_ROW, Numbers, Span, Texts};

/// Pig's simple types, and one for everything else.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Type {
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Chararray,
    Bytearray,
    /// See [`crate::datum`].
    Datum,
}

/// Values of one type. Eight types share three forms; the plan says which type a column has.
#[derive(Clone, Debug)]
pub enum Column {
    /// Booleans (0 or 1), ints and longs.
    Integers(Numbers<i64>),
    /// Floats, widened exactly, and doubles.
    Reals(Numbers<f64>),
    /// Chararrays, bytearrays and datums.
    Texts(Texts),
}

/// A kernel's answer where it is sure to be Pig's, and the rows that the JVM has to decide.
#[derive(Debug)]
pub struct Partial {
    /// One value for each row; those of undecided rows are arbitrary.
    pub column: Column,
    /// The undecided rows, ascending.
    pub undecided: Vec<u32>,
}

impl From<Column> for Partial {
    fn from(column: Column) -> Self {
        Self { column, undecided: Vec::new() }
    }
}

impl Column {
    /// A column of `rows` nulls.
    pub fn nulls(of: Type, rows: usize) -> Self {
        let empty = match of {
            Type::Boolean | Type::Int | Type::Long => Self::Integers(Numbers::default()),
            Type::Float | Type::Double => Self::Reals(Numbers::default()),
            Type::Chararray | Type::Bytearray | Type::Datum => Self::Texts(Texts::default()),
        };
        if rows == 0 { empty } else { empty.take(&vec![NO_ROW; rows]) }
    }

    /// A column of the same form with no rows, which shares nothing with this one.
    pub fn emptied(&self) -> Self {
        match self {
            Self::Integers(_) => Self::Integers(Numbers::default()),
            Self::Reals(_) => Self::Reals(Numbers::default()),
            Self::Texts(_) => Self::Texts(Texts::default()),
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(numbers) => numbers.len(),
            Self::Reals(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `row` is null.
    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        match self {
            Self::Integers(numbers) => numbers.is_null(row),
            Self::Reals(numbers) => numbers.is_null(row),
            Self::Texts(texts) => texts.spans()[row].is_null(),
        }
    }

    /// The given rows, in the given order; [`NO_ROW`] gives a null.
    pub fn take(&self, rows: &[u32]) -> Self {
        match self {
            Self::Integers(numbers) => Self::Integers(numbers.take(rows)),
            Self::Reals(numbers) => Self::Reals(numbers.take(rows)),
            Self::Texts(texts) => Self::Texts(texts.take(rows)),
        }
    }

    /// Copies the rows of `other`, which has the same form, to the end.
    pub fn append(&mut self, other: &Self) {
        match self {
            Self::Integers(numbers) => numbers.append(other.integers()),
            Self::Reals(numbers) => numbers.append(other.reals()),
            Self::Texts(texts) => texts.append(other.texts()),
        }
    }

    /// This column with `rows` replaced by the values of `patch`, in order.
    pub fn patched(&self, rows: &[u32], patch: &Self) -> Self {
        if rows.len() == self.len() {
            return patch.clone();
        }
        let mut both = self.emptied();
        both.append(self);
        both.append(patch);
        let mut picks: Vec<u32> = (0..self.len() as u32).collect();
        rows.iter().zip(self.len() as u32..).for_each(|(&row, pick)| picks[row as usize] = pick);
        both.take(&picks)
    }

    /// The bytes that the rows occupy once they are copied out of any shared buffer.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Integers(numbers) => numbers.bytes(),
            Self::Reals(numbers) => numbers.bytes(),
            Self::Texts(texts) => texts.text_bytes() + texts.len() * size_of::<Span>(),
        }
    }

    /// The booleans, ints or longs. Panics on another form: plans are typed.
    pub fn integers(&self) -> &Numbers<i64> {
        let Self::Integers(numbers) = self else { panic!("the plan promised integers") };
        numbers
    }

    /// The floats or doubles. Panics on another form: plans are typed.
    pub fn reals(&self) -> &Numbers<f64> {
        let Self::Reals(numbers) = self else { panic!("the plan promised floats or doubles") };
        numbers
    }

    /// The chararrays or bytearrays. Panics on another form: plans are typed.
    pub fn texts(&self) -> &Texts {
        let Self::Texts(texts) = self else { panic!("the plan promised text") };
        texts
    }
}
