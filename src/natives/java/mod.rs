mod lang;

use super::Registry;

pub fn register(registry: &mut Registry) {
    lang::register(registry);
}
