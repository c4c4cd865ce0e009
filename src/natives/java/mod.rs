mod io;
pub mod lang;
mod net;
mod security;
mod util;

use crate::natives::Registry;

pub fn register(registry: &mut Registry) {
    io::register(registry);
    lang::register(registry);
    security::register(registry);
    net::register(registry);
    util::register(registry);
}
