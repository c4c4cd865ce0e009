//! The natives through which the JDK drives class loading. They are spread over several of its packages.

mod assertions;
mod define;
mod libraries;
mod lookup;
mod module;
mod packages;

use super::Registry;
use crate::heap::Obj;

pub fn register(registry: &mut Registry) {
    assertions::register(registry);
    define::register(registry);
    libraries::register(registry);
    lookup::register(registry);
    module::register(registry);
    packages::register(registry);
}

const CLASS_LOADER: &str = "java/lang/ClassLoader";
const BOOT_LOADER: &str = "jdk/internal/loader/BootLoader";

/// The internal form of a `String` that holds a class's or package's name.
fn internal_name(name: Obj) -> Box<[u8]> {
    name.to_mutf8().into_iter().map(|byte| if byte == b'.' { b'/' } else { byte }).collect()
}
