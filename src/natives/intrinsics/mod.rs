//! Rust in place of the JDK's hottest loops. Each gives what the bytecode gives, and leaves to the bytecode any call
//! that would throw.

mod arrays;
mod big_integer;
pub mod text;

use super::Registry;
use crate::heap::Obj;
use crate::heap::object::Primitive;
use crate::throw::{Abrupt, Result, Throw};

pub fn register(registry: &mut Registry) {
    arrays::register(registry);
    big_integer::register(registry);
    text::register(registry);
}

fn use_bytecode() -> Throw {
    Abrupt::UseBytecode.into()
}

/// The elements of an array in a range that lies inside it.
#[inline(always)]
fn span<'a, T: Primitive>(array: Option<Obj>, start: i32, length: i32) -> Result<&'a mut [T]> {
    let elements = array.map(Obj::elements_mut::<T>);
    elements
        .and_then(|all| all.get_mut(start as u32 as usize..)?.get_mut(..length as u32 as usize))
        .ok_or_else(use_bytecode)
}
