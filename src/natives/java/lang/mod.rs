mod array_copy;
pub mod class;
mod math;
mod object;
mod reference;
mod reflect;
mod runtime;
mod system;
mod thread;
mod throwable;

use crate::natives::Registry;

pub fn register(registry: &mut Registry) {
    class::register(registry);
    math::register(registry);
    runtime::register(registry);
    system::register(registry);
    thread::register(registry);
    throwable::register(registry);
    object::register(registry);
    reflect::register(registry);
    reference::register(registry);
}
