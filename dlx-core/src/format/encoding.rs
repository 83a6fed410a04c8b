//! Bytes to characters, by `encoding_rs`.
//!
//! Three kinds of file have always been read that no library decodes, and they are all the code of
//! our own here: UTF-16 with no byte-order mark, UTF-32, and UTF-8 with stray Windows-1252 bytes.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::Fault;

pub(super) const BINARY: Fault =
    Fault::NotText { what: "binary data", remedy: "save the problem as plain text, in UTF-8" };

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    /// With Windows-1252 for any byte that is not valid.
    Utf8,
    Utf16(&'static encoding_rs::Encoding),
    Utf32(fn([u8; 4]) -> u32),
}

/// What one call of [`Encoding::decode`] did.
pub(super) struct Decoded {
    pub text: String,
    /// The bytes after these are part of a character that is yet to arrive.
    pub bytes_used: usize,
    /// Where in `text` Windows-1252 was first needed.
    pub first_fallback: Option<usize>,
}

impl Encoding {
    /// Goes by the byte-order mark, or else by the zero bytes in a first character that is ASCII.
    pub fn of(start: &[u8]) -> Result<Self, Fault> {
        let not_text = |what, remedy| Err(Fault::NotText { what, remedy });
        match start {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                not_text("a spreadsheet or an archive", "export it as CSV, or unpack it")
            }
            [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', b'X', ..] => {
                not_text("compressed data", "unpack it first")
            }
            [0xFF, 0xFE, 0, 0, ..] | [1..0x80, 0, 0, 0, ..] => Ok(Self::Utf32(u32::from_le_bytes)),
            [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..0x80, ..] => Ok(Self::Utf32(u32::from_be_bytes)),
            [0xFF, 0xFE, ..] | [1..0x80, 0, ..] => Ok(Self::Utf16(UTF_16LE)),
            [0xFE, 0xFF, ..] | [0, 1..0x80, ..] => Ok(Self::Utf16(UTF_16BE)),
            _ => Ok(Self::Utf8),
        }
    }

    /// Decodes the whole characters in `bytes`. Nothing follows them if `is_last`.
    pub fn decode(self, bytes: &[u8], is_last: bool) -> Result<Decoded, Fault> {
        let (text, bytes_used): (Option<String>, usize) = match self {
            Self::Utf8 => return Ok(decode_utf8(bytes, is_last)),
            Self::Utf16(order) => {
                // A block has an even length, but may end between the halves of a character.
                let decode = |end| {
                    let text =
                        order.decode_without_bom_handling_and_without_replacement(&bytes[..end])?;
                    Some((text.into_owned(), end))
                };
                let (text, end) =
                    decode(bytes.len()).or_else(|| decode(bytes.len().saturating_sub(2))).unzip();
                (text, end.unwrap_or_default())
            }
            Self::Utf32(unit) => {
                let units = bytes.as_chunks().0;
                (units.iter().map(|&four| char::from_u32(unit(four))).collect(), 4 * units.len())
            }
        };
        let text =
            text.filter(|_| !is_last || bytes_used == bytes.len()).ok_or(Fault::NotText {
                what: "damaged UTF-16 or UTF-32",
                remedy: "save it again, in UTF-8",
            })?;
        Ok(Decoded { text, bytes_used, first_fallback: None })
    }
}

fn decode_utf8(bytes: &[u8], is_last: bool) -> Decoded {
    let (mut text, mut bytes_used, mut first_fallback) = (String::new(), 0, None);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        bytes_used += chunk.valid().len();
        if !is_last && bytes_used + chunk.invalid().len() == bytes.len() {
            break;
        }
        if !chunk.invalid().is_empty() {
            first_fallback.get_or_insert(text.len());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
            bytes_used += chunk.invalid().len();
        }
    }
    Decoded { text, bytes_used, first_fallback }
}
