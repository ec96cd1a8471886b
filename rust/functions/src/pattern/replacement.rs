//! The replacement syntax of Java's `Matcher.replaceAll`.

/// A part of a replacement.
pub enum Piece {
    /// Stands for itself.
    Text(String),
    /// `$n`.
    Group(usize),
}

impl Piece {
    /// The number of the group, if this is one.
    pub fn group(&self) -> Option<usize> {
        if let Self::Group(group) = self { Some(*group) } else { None }
    }
}

/// The pieces of `replacement` for a pattern with `groups` groups, group 0 included. `None` if it is
/// malformed or names a group.
pub fn parse(replacement: &str, groups: usize) -> Option<Vec<Piece>> {
    let digit = |c: &char| c.to_digit(10).map(|digit| digit as usize);
    let mut pieces = Vec::new();
    let mut rest = replacement.chars().peekable();
    while let Some(c) = rest.next() {
        if c == '$' {
            let mut group = digit(&rest.next()?)?;
            // Java takes further digits for as long as they name a group.
            while let Some(longer) = rest.peek().and_then(digit).map(|digit| group * 10 + digit)
                && longer < groups
            {
                group = longer;
                rest.next();
            }
            pieces.push(Piece::Group(group));
            continue;
        }
        let c = if c == '\\' { rest.next()? } else { c };
        match pieces.last_mut() {
            Some(Piece::Text(text)) => text.push(c),
            _ => pieces.push(Piece::Text(c.into())),
        }
    }
    Some(pieces)
}
