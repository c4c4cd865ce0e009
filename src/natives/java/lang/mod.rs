mod object;
mod reference;

use crate::natives::Registry;

pub fn register(registry: &mut Registry) {
    object::register(registry);
    reference::register(registry);
}
