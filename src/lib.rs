//! Glassjar: a JVM for WebAssembly that shows every step of class loading.

pub mod classfile;
pub mod events;
pub mod files;
pub mod host;
pub mod options;
