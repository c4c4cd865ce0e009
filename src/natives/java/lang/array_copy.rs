//! `System.arraycopy`.

use crate::class::{ClassRef, Shape};
use crate::heap::Obj;
use crate::heap::object::ARRAY_DATA;
use crate::mem;
use crate::throw::{Result, Throw};
use crate::vm::Vm;

const STORE: &str = "java/lang/ArrayStoreException";

#[inline]
pub fn array_copy(vm: Vm, source: Obj, from: i32, target: Obj, to: i32, count: i32) -> Result<()> {
    let (class, target_class) = (source.class(), target.class());
    let is_references = class.shape == Shape::ReferenceArray && target_class.shape == Shape::ReferenceArray;
    if !is_references && (class != target_class || class.shape != Shape::PrimitiveArray) {
        return Err(failure(vm, STORE, describe_mismatch(class, target_class)));
    }
    let (from, to, count) = (from as u32, to as u32, count as u32);
    if (from | to | count) as i32 <= -1 || from + count > source.length() || to + count > target.length() {
        let message = describe_range(source, from as i32, target, to as i32, count as i32);
        return Err(failure(vm, "java/lang/ArrayIndexOutOfBoundsException", message));
    }
    let shift = class.element_shift;
    let start = |array: Obj, index: u32| array.address() + ARRAY_DATA + (index << shift);
    if !is_references {
        mem::copy_often_short(start(source, from), start(target, to), count << shift);
        return Ok(());
    }
    let storable = match target_class.component {
        Some(element) if !class.is_subtype_of(target_class) => {
            let fits = |value: &&Option<Obj>| value.is_none_or(|value| value.class().is_subtype_of(element));
            source.references()[from as usize..][..count as usize].iter().take_while(fits).count() as u32
        }
        _ => count,
    };
    vm.heap.copy_refs(start(source, from), start(target, to), storable);
    if storable < count { Err(failure(vm, STORE, describe_element_mismatch(class, target_class))) } else { Ok(()) }
}

/// Java 8 gives no message.
#[cold]
fn failure(vm: Vm, class: &'static str, message: String) -> Throw {
    if vm.is_java8() { Throw::bare(class) } else { Throw::new(class, format!("arraycopy: {message}")) }
}

fn element_name(array: ClassRef) -> &'static str {
    if array.shape == Shape::ReferenceArray { "object array" } else { array.element_kind().name() }
}

#[cold]
fn describe_mismatch(source: ClassRef, target: ClassRef) -> String {
    if !source.is_array() {
        format!("source type {} is not an array", source.binary_name())
    } else if !target.is_array() {
        format!("destination type {} is not an array", target.binary_name())
    } else {
        format!("type mismatch: can not copy {}[] into {}[]", element_name(source), element_name(target))
    }
}

#[cold]
fn describe_element_mismatch(source: ClassRef, target: ClassRef) -> String {
    let name = |array: ClassRef| array.component.unwrap_or(array).binary_name();
    let (from, to) = (name(source), name(target));
    if target.is_subtype_of(source) {
        format!(
            "element type mismatch: can not cast one of the elements of {from}[] to the type of the destination array, {to}"
        )
    } else {
        format!("type mismatch: can not copy {from}[] into {to}[]")
    }
}

#[cold]
fn describe_range(source: Obj, from: i32, target: Obj, to: i32, count: i32) -> String {
    let outside = |what: &str, index: i64, array: Obj| {
        format!("{what} index {index} out of bounds for {}[{}]", element_name(array.class()), array.length())
    };
    let end = |start: i32| i64::from(start) + i64::from(count);
    if from < 0 {
        outside("source", from.into(), source)
    } else if to < 0 {
        outside("destination", to.into(), target)
    } else if count < 0 {
        format!("length {count} is negative")
    } else if end(from) > source.length().into() {
        outside("last source", end(from), source)
    } else {
        outside("last destination", end(to), target)
    }
}
