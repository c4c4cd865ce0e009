//! Field and method descriptors (JVMS 4.3). A malformed one gives a short answer, never a panic.

use super::mutf8;

/// The most dimensions that an array type may have (JVMS 4.3.2).
pub const MAX_DIMENSIONS: usize = 255;

/// The field descriptors of a method descriptor's parameters.
pub fn parameters(descriptor: &[u8]) -> Parameters<'_> {
    Parameters(descriptor.get(1..).unwrap_or_default())
}

/// The descriptor of a method's result: `V` or a field descriptor.
pub fn return_type(descriptor: &[u8]) -> &[u8] {
    // A class name may contain `)`, so the parameters have to be walked.
    let mut parameters = parameters(descriptor);
    while parameters.next().is_some() {}
    parameters.0.get(1..).unwrap_or_default()
}

/// How many local variables or stack slots a value of this type takes: 0 for `V`, 2 for `J` and `D`.
pub fn slots(descriptor: &[u8]) -> usize {
    match descriptor {
        [b'V'] => 0,
        [b'J' | b'D'] => 2,
        _ => 1,
    }
}

/// How many slots a method's parameters take, without `this`.
pub fn parameter_slots(descriptor: &[u8]) -> usize {
    parameters(descriptor).map(slots).sum()
}

/// The name of the class that a field descriptor stands for: `a/B` for `La/B;`, `[I` for `[I`, none for `I`.
pub fn class_name(descriptor: &[u8]) -> Option<&[u8]> {
    match descriptor {
        [b'L', name @ .., b';'] => Some(name),
        [b'[', ..] => Some(descriptor),
        _ => None,
    }
}

/// The number of leading `[` in a descriptor or class name.
pub fn dimensions(descriptor: &[u8]) -> usize {
    descriptor.iter().take_while(|&&byte| byte == b'[').count()
}

/// An internal name with dots.
pub fn binary_name(internal: &[u8]) -> String {
    mutf8::to_string_lossy(internal).replace('/', ".")
}

/// A field descriptor as source code spells it: `java.lang.String[]`.
pub fn external_type(field: &[u8]) -> String {
    let dimensions = dimensions(field);
    let element = match &field[dimensions..] {
        [b'L', name @ .., b';'] => &binary_name(name),
        b"B" => "byte",
        b"C" => "char",
        b"D" => "double",
        b"F" => "float",
        b"I" => "int",
        b"J" => "long",
        b"S" => "short",
        b"Z" => "boolean",
        _ => "void",
    };
    element.to_owned() + &"[]".repeat(dimensions)
}

/// See [`parameters`].
#[derive(Clone, Debug)]
pub struct Parameters<'a>(&'a [u8]);

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let dimensions = dimensions(self.0);
        let last = match self.0.get(dimensions)? {
            b')' => return None,
            b'L' => self.0.iter().position(|&byte| byte == b';')?,
            _ => dimensions,
        };
        let (parameter, rest) = self.0.split_at(last + 1);
        self.0 = rest;
        Some(parameter)
    }
}
