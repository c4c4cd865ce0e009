//! The native methods of the JDK, in files that mirror its packages. See [`registry`] for how to write one.

mod java;
mod loading;
pub mod registry;

pub use registry::{Body, Native, Registry};

fn register(registry: &mut Registry) {
    java::register(registry);
    loading::register(registry);
}
