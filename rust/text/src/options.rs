//! The second argument of the storage, word by word.

use crate::{Error, Result, Storage};

pub(crate) const VALID: &str = "-record=D, -header[=N], -csv, -quote=C, -quoteescape=C, -singleline, \
                                -escape=C, -null=S, -charset=NAME, -schema, -noschema, -tagFile, -tagPath, \
                                -tagsource and -overwrite true";

const STOCK: [&str; 6] = ["schema", "noschema", "tagFile", "tagPath", "tagsource", "overwrite"];

const OURS: [&str; 9] =
    ["record", "header", "csv", "quote", "quoteescape", "singleline", "escape", "null", "charset"];

/// Whether the first word of `text` names an option.
pub(crate) fn is_option_name(text: &str) -> bool {
    let name = text.trim_start().split([' ', '=']).next().unwrap_or_default();
    STOCK.contains(&name) || OURS.contains(&name)
}

/// Our options as written, and stock's set aside.
#[derive(Debug, Default)]
pub(crate) struct Options<'a> {
    pub record: Option<&'a str>,
    pub header: Option<&'a str>,
    /// Whether `-header` came with its number.
    pub header_is_counted: bool,
    pub quote: Option<&'a str>,
    pub quote_escape: Option<&'a str>,
    pub escape: Option<&'a str>,
    pub null: Option<&'a str>,
    pub charset: Option<&'a str>,
    pub csv: bool,
    pub singleline: bool,
    /// Whether any of the above was given.
    pub any: bool,
    pub stock: String,
}

impl<'a> Options<'a> {
    pub fn parse(text: &'a str, storage: Storage) -> Result<Self> {
        let mut options = Self::default();
        if storage == Storage::New && !text.is_empty() && !text.trim_start_matches(' ').starts_with('-') {
            if is_option_name(text) {
                return Err(Error::Arguments(format!(
                    "'{text}' would be the record delimiter; an option starts with a dash"
                )));
            }
            return Ok(Self { record: Some(text), any: true, ..options });
        }
        let (mut stock, mut ignored) = (Vec::new(), None);
        let mut words = text.split(' ').filter(|word| !word.is_empty());
        let mut takes_value = false;
        while let Some(word) = words.next() {
            let is_value = std::mem::take(&mut takes_value);
            let Some(option) = word.strip_prefix('-').filter(|option| !option.is_empty()) else {
                ignored = ignored.or((!is_value).then_some(word));
                stock.push(word);
                continue;
            };
            let option = option.strip_prefix('-').unwrap_or(option);
            let (name, value) =
                option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            if option.is_empty() {
                // To stock's parser, "--" ends the options.
                ignored = ignored.or(words.next());
                break;
            } else if STOCK.contains(&name) {
                takes_value = option == "overwrite";
                stock.push(word);
            } else {
                options.set(name, value)?;
            }
        }
        // Stock ignores a word without a dash, but in "-header 2" that would quietly give wrong rows.
        if let Some(word) = ignored.filter(|_| options.any || storage == Storage::New) {
            return Err(Error::Arguments(format!(
                "'{word}' is not an option; a value follows an equals sign"
            )));
        }
        options.csv |= options.quote.is_some() || options.quote_escape.is_some();
        if options.singleline && !options.csv {
            return Err(Error::Arguments("-singleline needs -csv".into()));
        }
        Ok(Self { stock: stock.join(" "), ..options })
    }

    fn set(&mut self, name: &str, value: Option<&'a str>) -> Result<()> {
        self.any = true;
        let refuse = |why: &str| Err(Error::Arguments(format!("-{name} {why}")));
        let (slot, value) = match name {
            "csv" | "singleline" if value.is_some() => return refuse("takes no value"),
            "csv" | "singleline" => {
                *(if name == "csv" { &mut self.csv } else { &mut self.singleline }) = true;
                return Ok(());
            }
            "header" => {
                self.header_is_counted |= value.is_some();
                (&mut self.header, value.or(Some("1")))
            }
            "quote" => (&mut self.quote, value),
            "quoteescape" => (&mut self.quote_escape, value),
            "record" => (&mut self.record, value),
            "escape" => (&mut self.escape, value),
            "null" => (&mut self.null, value),
            "charset" => (&mut self.charset, value),
            _ => return refuse("is not an option"),
        };
        match (value, std::mem::replace(slot, value)) {
            (None, _) => refuse("needs a value, after an equals sign"),
            (Some(new), Some(old)) if new != old => refuse("is given twice, with different values"),
            _ => Ok(()),
        }
    }
}
