//! Modified UTF-8 (JVMS 4.4.7): each UTF-16 unit is encoded by itself, and NUL takes two bytes.
//!
//! A Java string may hold unpaired surrogates, which crates that convert to and from `str` cannot carry.

use std::borrow::Cow;

/// The UTF-16 units of `bytes`. As in HotSpot, a byte that starts no sequence stands for itself.
pub fn units(mut bytes: &[u8]) -> impl Iterator<Item = u16> + Clone {
    let low = |byte: u8| u16::from(byte & 0x3f);
    std::iter::from_fn(move || {
        let (unit, length) = match *bytes {
            [] => return None,
            [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (u16::from(a & 0x1f) << 6 | low(b), 2),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => (u16::from(a) << 12 | low(b) << 6 | low(c), 3),
            [a, ..] => (u16::from(a), 1),
        };
        bytes = &bytes[length..];
        Some(unit)
    })
}

pub fn to_utf16(bytes: &[u8]) -> Vec<u16> {
    units(bytes).collect()
}

/// Unpaired surrogates become U+FFFD.
pub fn to_string_lossy(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(String::from_utf16_lossy(&to_utf16(bytes))),
    }
}

pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
    let units = units.into_iter();
    let mut bytes = Vec::with_capacity(units.size_hint().0);
    let low = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    for unit in units {
        match unit {
            1..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, low(unit)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, low(unit >> 6), low(unit)]),
        }
    }
    bytes
}

pub fn from_str(text: &str) -> Cow<'_, [u8]> {
    // The two encodings differ only in NUL and in the characters that take four bytes.
    if text.bytes().all(|byte| (1..0xf0).contains(&byte)) {
        Cow::Borrowed(text.as_bytes())
    } else {
        Cow::Owned(from_utf16(text.encode_utf16()))
    }
}

/// Whether `bytes` are well formed. Old class files may spend more bytes on a character than it needs.
pub fn is_legal(mut bytes: &[u8], allow_overlong: bool) -> bool {
    // No early exit, so that the common all-ASCII case is vectorized.
    if bytes.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0)) {
        return true;
    }
    loop {
        let (length, shortest) = match *bytes {
            [] => return true,
            [1..=0x7f, ..] => (1, true),
            [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (2, a >= 0xc2 || [a, b] == [0xc0, 0x80]),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, 0x80..=0xbf, ..] => (3, a > 0xe0 || b >= 0xa0),
            _ => return false,
        };
        if !shortest && !allow_overlong {
            return false;
        }
        bytes = &bytes[length..];
    }
}
