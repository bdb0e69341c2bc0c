/// Where Windows-1252 differs from Latin-1: the bytes from 0x80 to 0x9f.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// The text of a file in UTF-8 or UTF-16, with or without a byte-order mark, or in Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    // A record is mostly ASCII, so in UTF-16 most of its high bytes are zero.
    let zeros_from = |first| {
        let every_other = bytes.iter().skip(first).step_by(2);
        every_other.filter(|&&byte| byte == 0).count()
    };
    let even = zeros_from(0);
    let odd = zeros_from(1);
    let noise = bytes.len() / 16;
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8_or_windows_1252(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if odd > even + 1 + noise => utf16(bytes, u16::from_le_bytes),
        _ if even > odd + 1 + noise => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_windows_1252(bytes),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, _) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Decides piece by piece, because a file of several games may have been joined from both.
fn utf8_or_windows_1252(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| {
            let special = WINDOWS_1252.chars().nth(usize::from(byte & 0x7f));
            special.unwrap_or(char::from(byte))
        }));
    }
    text
}
