//! Bytes to text, however an editor saved them.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::base::source;

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
    /// Not Unicode, so the text is only as right as the guess.
    Guessed(Guess),
}

/// The encoding that is assumed for bytes that are not Unicode. It displays as a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    encoding: &'static encoding_rs::Encoding,
    /// Whether some of the bytes also read as UTF-8 beyond ASCII, which the guess may have garbled.
    pub is_mixed: bool,
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.encoding.name();
        write!(f, "not UTF-8, so it was read as {name}, which is a guess")
    }
}

impl Encoding {
    /// The encoding's standard name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16 => "UTF-16",
            Self::Utf32 => "UTF-32",
            Self::Guessed(guess) => guess.encoding.name(),
        }
    }
}

/// The text of a file that is read and never written back, such as a report or a query.
pub struct Decoded {
    /// Without a byte-order mark.
    pub text: String,
    /// Whoever uses the text must show this to the user.
    pub guess: Option<Guess>,
}

/// The text in the bytes, and how it was saved.
///
/// The byte-order mark of valid UTF-8 stays in the text, so that an edit can write it back.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    // encoding_rs detects none of these. They are kept for stored files.
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] => return utf32(&bytes[4..], u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => return utf32(&bytes[4..], u32::from_be_bytes),
        _ => {}
    }
    if let Some(utf16) = unmarked_utf16(&bytes) {
        return (utf16.decode(&bytes).0.into(), Encoding::Utf16);
    }
    match String::from_utf8(bytes) {
        Ok(text) => (text, Encoding::Utf8),
        Err(error) => decode_other(error.as_bytes()),
    }
}

/// The text, if [`decode`] would take it for UTF-8. Otherwise the bytes are given back.
pub fn into_utf8(bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    if unmarked_utf16(&bytes).is_some() {
        return Err(bytes);
    }
    String::from_utf8(bytes).map_err(|error| error.into_bytes())
}

fn unmarked_utf16(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match bytes {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The text of a file that is never written back, and the guess that it rests on, if any.
pub fn decode_document(bytes: Vec<u8>) -> Decoded {
    let (mut text, encoding) = decode(bytes);
    text.drain(..source::bom_length(&text));
    let guess = match encoding {
        Encoding::Guessed(guess) => Some(guess),
        Encoding::Utf8 | Encoding::Utf16 | Encoding::Utf32 => None,
    };
    Decoded { text, guess }
}

/// Decodes what is not valid UTF-8: by a UTF-16 byte-order mark, or else by the detector's guess.
fn decode_other(bytes: &[u8]) -> (String, Encoding) {
    // The bytes have shown a UTF-8 mark to be wrong.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Deny).decode(bytes);
    if encoding == UTF_16LE || encoding == UTF_16BE {
        return (text.into(), Encoding::Utf16);
    }
    let is_mixed = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    (text.into(), Encoding::Guessed(Guess { encoding, is_mixed }))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (String, Encoding) {
    let units = bytes.as_chunks().0.iter().map(|bytes| unit(*bytes));
    let text = units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER));
    (text.collect(), Encoding::Utf32)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn documents_read_the_same_in_every_unicode_form() {
        let text = "{\"a\": \"café\"}";
        let marked = format!("\u{feff}{text}");
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let utf32 =
            |bytes: fn(u32) -> [u8; 4]| marked.chars().map(u32::from).flat_map(bytes).collect();
        let forms: [(&str, Vec<u8>); 7] = [
            ("marked UTF-8", marked.clone().into()),
            ("marked UTF-16LE", utf16(&marked, u16::to_le_bytes)),
            ("marked UTF-16BE", utf16(&marked, u16::to_be_bytes)),
            ("UTF-16LE", utf16(text, u16::to_le_bytes)),
            ("UTF-16BE", utf16(text, u16::to_be_bytes)),
            ("UTF-32LE", utf32(u32::to_le_bytes)),
            ("UTF-32BE", utf32(u32::to_be_bytes)),
        ];
        for (form, bytes) in forms {
            let decoded = decode_document(bytes);
            assert_eq!(decoded.text, text, "{form}");
            assert_eq!(decoded.guess, None, "{form}");
        }
    }

    #[test]
    fn a_legacy_encoding_is_read_and_named_as_a_guess() {
        for (encoding, text) in [
            (WINDOWS_1252, "La fenêtre a été fermée à côté, très tôt"),
            (WINDOWS_1252, "Größere Änderungen müssen geprüft werden"),
            (
                WINDOWS_1252,
                "A configuração não é válida após a atualização",
            ),
            (WINDOWS_1250, "Příkaz čeká, než se soubor načte"),
            (WINDOWS_1251, "ошибка при чтении файла"),
            (SHIFT_JIS, "ファイルの読み込みエラー"),
        ] {
            let decoded = decode_document(encoding.encode(text).0.into_owned());
            assert_eq!(decoded.text, text);
            let warning = decoded.guess.expect("a guess").to_string();
            assert!(warning.contains(encoding.name()), "{warning}");
        }
    }

    #[test]
    fn western_text_is_read() {
        let words = [
            "Größe",
            "très",
            "à la",
            "señor",
            "não",
            "€5",
            "20 °C",
            "© Søren",
            "på",
            "città",
            "ça",
            "“it’s” – so…",
            "a\u{a0}b",
            "perché",
            "§ 3",
            "½",
            "crème brûlée",
            "¿qué?",
        ];
        let mut misread = Vec::new();
        for word in words {
            let text = format!("title: The {word} path breaks the checkout\n");
            let (decoded, encoding) = decode(WINDOWS_1252.encode(&text).0.into_owned());
            if decoded != text {
                misread.push((word, encoding.name()));
            }
        }
        assert_eq!(misread, []);
    }

    #[test]
    fn a_word_too_short_to_guess_from_is_still_named_as_a_guess() {
        for word in [
            "naïve",
            "£5",
            "±1 µs",
            "fenêtre",
            "“naïve” costs £5 – or ±1 °C",
        ] {
            let text = format!("title: The {word} path breaks the checkout\n");
            let decoded = decode_document(WINDOWS_1252.encode(&text).0.into_owned());
            assert!(decoded.guess.is_some(), "{word} was read without a warning");
        }
    }
}
