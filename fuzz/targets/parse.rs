//! No bytes may make the parser panic, nor any accessor of what it accepts.

#![no_main]

#[expect(dead_code)]
#[path = "../../tests/verification/library.rs"]
mod library;

use glassjar::classfile::{ClassFile, ParseOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for java in [8, 25] {
        let checked = ClassFile::parse(bytes.to_vec(), &ParseOptions::new(java));
        match ClassFile::parse(bytes.to_vec(), &ParseOptions { trusted: true, ..ParseOptions::new(java) }) {
            Ok(file) => library::read_everything(&file),
            Err(error) => assert!(checked.is_err(), "only trust refuses this: {error}"),
        }
    }
});
