pub mod class;
mod object;
mod reference;
mod reflect;

use crate::natives::Registry;

pub fn register(registry: &mut Registry) {
    class::register(registry);
    object::register(registry);
    reflect::register(registry);
    reference::register(registry);
}
