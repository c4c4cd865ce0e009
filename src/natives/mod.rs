//! The native methods of the JDK, in files that mirror its packages. See [`registry`] for how to write one.

mod java;
mod loading;
mod misc;
pub mod registry;

pub use misc::{ADDRESS_SIZE, PAGE_SIZE};
pub use registry::{Body, Native, Registry};

fn register(registry: &mut Registry) {
    crate::bridge::register(registry);
    java::register(registry);
    loading::register(registry);
    misc::register(registry);
}
