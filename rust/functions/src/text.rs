//! Cutting, joining and measuring text.

use pigiron_columns::{Column, Partial, Span, Texts};

use crate::answers::{Undecided, ensure, integers, required, slices, unless_null};
use crate::utf16::{self, LINE_ENDS};

/// An end past the text is cut back; any other bad index makes Pig warn.
pub fn substring(arguments: &[Column]) -> Partial {
    let (texts, begins, ends) = (arguments[0].texts(), arguments[1].integers(), arguments[2].integers());
    let ascii = texts.is_ascii();
    slices(texts, |row, text| {
        let (text, begin) = (required(text)?, required(begins.get(row))?);
        let len = if ascii { text.len() } else { utf16::len(text) };
        let end = required(ends.get(row))?.min(len as i64);
        ensure((0..=end).contains(&begin))?;
        let offset = |index: i64| -> Result<usize, Undecided> {
            if len == text.len() { Ok(index as usize) } else { utf16::offset(text, index as usize) }
        };
        Ok(Some(offset(begin)?..offset(end)?))
    })
}

/// `String.trim()`, which takes every control character for a space.
pub fn trim(arguments: &[Column]) -> Partial {
    slices(arguments[0].texts(), |_, text| {
        unless_null(text, |text| {
            let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
            Ok(text[..end].iter().take_while(|&&byte| byte <= b' ').count()..end)
        })
    })
}

/// Pig removes `^ +`.
pub fn trim_left(arguments: &[Column]) -> Partial {
    slices(arguments[0].texts(), |_, text| {
        unless_null(text, |text| Ok(text.iter().take_while(|&&byte| byte == b' ').count()..text.len()))
    })
}

/// Pig removes ` +$`, where `$` also matches before a final line end.
pub fn trim_right(arguments: &[Column]) -> Partial {
    slices(arguments[0].texts(), |_, text| {
        unless_null(text, |text| {
            let printable = text.last().is_none_or(|last| (b' '..=b'~').contains(last));
            ensure(printable || !utf16::decode(text)?.ends_with(LINE_ENDS))?;
            Ok(0..text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1))
        })
    })
}

/// Null if any argument is.
pub fn concat(arguments: &[Column]) -> Partial {
    let parts: Vec<Texts> = arguments.iter().map(|argument| argument.texts().clone()).collect();
    let joined = Texts::join(&parts, b"", b"");
    let mut spans = joined.spans().to_vec();
    for part in &parts {
        let nulls = spans.iter_mut().zip(part.spans()).filter(|(_, part)| part.is_null());
        nulls.for_each(|(span, _)| *span = Span::NULL);
    }
    Column::Texts(joined.with_spans(spans)).into()
}

/// From nothing but empty bytearrays Pig makes a value that is neither null nor usable.
pub fn concat_bytes(arguments: &[Column]) -> Partial {
    slices(concat(arguments).column.texts(), |_, bytes| {
        unless_null(bytes, |bytes| ensure(!bytes.is_empty()).map(|()| 0..bytes.len()))
    })
}

/// The length of a chararray.
pub fn size(arguments: &[Column]) -> Partial {
    let texts = arguments[0].texts();
    if texts.is_ascii() {
        return size_in_bytes(arguments);
    }
    integers(texts.iter().map(|text| Ok(text.map(|text| utf16::len(text) as i64))))
}

/// The length of a bytearray.
pub fn size_in_bytes(arguments: &[Column]) -> Partial {
    integers(arguments[0].texts().spans().iter().map(|span| Ok((!span.is_null()).then_some(span.len))))
}

/// TextLoader's cast to chararray. It decodes in the JVM's default charset, so only ASCII is certain.
pub fn decode_line(arguments: &[Column]) -> Partial {
    slices(arguments[0].texts(), |_, line| {
        unless_null(line, |line| ensure(line.is_ascii()).map(|()| 0..line.len()))
    })
}
