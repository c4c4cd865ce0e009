mod nio;

use crate::natives::Registry;

pub fn register(registry: &mut Registry) {
    nio::register(registry);
}
