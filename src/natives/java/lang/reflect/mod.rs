//! `java.lang.reflect`, and the JDK's own side of it: `sun.reflect` on Java 8, `jdk.internal.reflect` since.

mod array;
mod callers;
pub mod constant_pool;
mod conversion;
mod invocation;

use crate::class::ClassRef;
use crate::heap::Root;
use crate::natives::Registry;
use crate::throw::Result;
use crate::vm::Vm;

pub fn register(registry: &mut Registry) {
    let reflection = if registry.java == 8 { "sun/reflect/Reflection" } else { "jdk/internal/reflect/Reflection" };
    registry
        .class(reflection)
        .leaf("getCallerClass", callers::caller_class)
        .leaf("getCallerClass", callers::class_at_depth)
        .leaf("getClassAccessFlags", |_, class: ClassRef| Ok(super::class::raw_access_flags(class)))
        .resumable("areNestMates", |vm: Vm, first: ClassRef, second: ClassRef| async move {
            Ok(vm.nest_host(first).await == vm.nest_host(second).await)
        });
    registry.class("java/lang/reflect/Proxy").resumable("defineClass0", define_proxy);
    array::register(registry);
    callers::register(registry);
    constant_pool::register(registry);
    invocation::register(registry);
}

async fn define_proxy(
    vm: Vm,
    loader: Option<Root>,
    name: Root,
    bytes: Root,
    start: i32,
    length: i32,
) -> Result<ClassRef> {
    let range = start as usize..(start as usize).saturating_add(length as usize);
    let bytes = bytes.get().elements::<u8>().get(range).map(Vec::from);
    let bytes = bytes.ok_or_else(|| crate::throw::Throw::bare("java/lang/ArrayIndexOutOfBoundsException"))?;
    let name = name.get().to_mutf8().into_iter().map(|byte| if byte == b'.' { b'/' } else { byte }).collect();
    let loader = vm.loader_of(loader.as_ref().map(Root::get));
    vm.define_class(crate::loader::Definition { name: Some(name), ..crate::loader::Definition::new(loader, bytes) })
        .await
}
