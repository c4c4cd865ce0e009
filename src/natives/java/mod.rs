pub mod lang;
mod security;

use super::Registry;

pub fn register(registry: &mut Registry) {
    lang::register(registry);
    security::register(registry);
}
