//! Bytes to text, however an editor saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
    /// Lone bytes among ASCII, as Western European text has them. `at` is the first one's place in the text.
    Latin1 {
        at: usize,
    },
    /// Some other code page. The text is a guess, good only for showing the place.
    Legacy {
        at: usize,
    },
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16 => "UTF-16",
            Self::Utf32 => "UTF-32",
            Self::Latin1 { .. } => "Latin-1 (Windows-1252)",
            Self::Legacy { .. } => {
                "a legacy encoding (such as Latin-1, Windows-1251, Shift JIS or GBK)"
            }
        }
    }
}

/// A UTF-8 byte-order mark stays in the text, so that an edit can write it back.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let utf16 = |encoding: &'static encoding_rs::Encoding| {
        (encoding.decode(&bytes).0.into_owned(), Encoding::Utf16)
    };
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] => utf32(&bytes[4..], u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => utf32(&bytes[4..], u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => utf16(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => utf16(UTF_16BE),
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding::Utf8),
            Err(error) => code_page(error.as_bytes(), error.utf8_error().valid_up_to()),
        },
    }
}

/// For files that are read and never written back: reports, configuration, queries.
pub fn decode_document(bytes: Vec<u8>) -> Result<String, String> {
    match decode(bytes) {
        (text, encoding @ Encoding::Legacy { at }) => Err(format!(
            "line {} is saved in {}; save the file as UTF-8",
            text[..at].matches('\n').count() + 1,
            encoding.name()
        )),
        (mut text, _) => {
            text.drain(..crate::base::source::bom_length(&text));
            Ok(text)
        }
    }
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (String, Encoding) {
    let character =
        |bytes: &[u8; 4]| char::from_u32(unit(*bytes)).unwrap_or(char::REPLACEMENT_CHARACTER);
    (
        bytes.as_chunks().0.iter().map(character).collect(),
        Encoding::Utf32,
    )
}

/// Valid UTF-8 is kept, since a file edited on two machines can mix both.
fn code_page(bytes: &[u8], at: usize) -> (String, Encoding) {
    let (mut text, mut legacy) = (String::new(), Vec::new());
    let (mut run, mut longest, mut foreign) = (0, 0, false);
    for chunk in bytes.utf8_chunks() {
        run = if chunk.valid().is_empty() { run } else { 0 } + chunk.invalid().len();
        longest = longest.max(run);
        let guess = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
        // Letters of Shift JIS, Mac Roman and other code pages land on signs that Western prose hardly uses.
        foreign |= guess
            .chars()
            .any(|c| c.is_control() || "ƒ‚ˆ‰‹†‡³¹¾¥¤¦¨¯ŽšŸýðþ".contains(c));
        text.push_str(chunk.valid());
        text.push_str(&guess);
        legacy.extend(
            chunk
                .valid()
                .bytes()
                .filter(u8::is_ascii)
                .chain(chunk.invalid().iter().copied()),
        );
    }
    let is_latin = longest <= 2 && !foreign && !reads_better_otherwise(&legacy);
    (
        text,
        if is_latin {
            Encoding::Latin1 { at }
        } else {
            Encoding::Legacy { at }
        },
    )
}

/// Whether a browser would take the bytes for another Latin alphabet, in which they are other letters.
fn reads_better_otherwise(bytes: &[u8]) -> bool {
    // On a letter or two, the detector's guess is little better than chance.
    if bytes.iter().filter(|&&byte| byte >= 0xC0).count() <= 3 {
        return false;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let read =
        |encoding: &'static encoding_rs::Encoding| encoding.decode_without_bom_handling(bytes).0;
    guess.is_single_byte() && read(guess) != read(WINDOWS_1252)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_read_the_same_in_every_unicode_form() {
        let text = "{\"a\": \"café\"}";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
        let marked = [
            [&[0xFF, 0xFE], &little[..]].concat(),
            [&[0xFE, 0xFF], &big[..]].concat(),
        ];
        for bytes in
            marked
                .into_iter()
                .chain([little, big, latin, format!("\u{feff}{text}").into_bytes()])
        {
            assert_eq!(decode_document(bytes).unwrap(), text);
        }
    }

    #[test]
    fn western_text_is_read() {
        let words = [
            "Größe",
            "très",
            "à la",
            "naïve",
            "señor",
            "não",
            "£5",
            "€5",
            "20 °C",
            "±1 µs",
            "© Søren",
            "på",
            "città",
            "ça",
            "fenêtre",
            "“it’s” – so…",
            "a\u{a0}b",
            "perché",
            "§ 3",
            "½",
            "crème brûlée",
            "¿qué?",
            "La fenêtre a été fermée à côté, très tôt",
            "Größere Änderungen müssen geprüft werden",
            "A configuração não é válida após a atualização",
            "“naïve” costs £5 – or ±1 °C",
        ];
        let misread = |word: &&str| {
            let text = format!("title: The {word} path breaks the checkout\n");
            decode_document(WINDOWS_1252.encode(&text).0.into_owned()) != Ok(text)
        };
        assert_eq!(
            words.into_iter().filter(misread).collect::<Vec<_>>(),
            [""; 0]
        );
    }

    #[test]
    fn other_code_pages_are_not_guessed() {
        use encoding_rs::{MACINTOSH, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1254};
        for (encoding, word) in [
            (WINDOWS_1251, "ошибка"),
            (SHIFT_JIS, "エラー"),
            (WINDOWS_1250, "Příkaz čeká, než se soubor načte"),
            (WINDOWS_1254, "dosya bulunamadı"),
            (MACINTOSH, "café"),
        ] {
            let bytes = encoding.encode(&format!("a\n{word}")).0.into_owned();
            assert!(
                decode_document(bytes)
                    .unwrap_err()
                    .starts_with("line 2 is saved in a legacy")
            );
        }
    }
}
