//! Java's character classes, spelt for the regex crate.

/// The class that `\letter` names. Java's are ASCII only.
pub fn named(letter: char) -> Option<&'static str> {
    Some(match letter {
        'd' => "[0-9]",
        'D' => "[^0-9]",
        'w' => "[0-9A-Za-z_]",
        'W' => "[^0-9A-Za-z_]",
        's' => r"[\t-\r\x20]",
        'S' => r"[^\t-\r\x20]",
        _ => return None,
    })
}

/// The characters from `first` to `last`, as members of a class. Java's `(?i)` folds only ASCII.
pub fn range(first: char, last: char, ignore_case: bool) -> String {
    let mut members = format!(r"\x{{{:X}}}-\x{{{:X}}}", u32::from(first), u32::from(last));
    if ignore_case {
        let letters = (first..=last.min('z')).filter(char::is_ascii_alphabetic);
        members.extend(letters.flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]));
    }
    members
}
