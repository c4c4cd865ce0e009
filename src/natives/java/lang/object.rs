//! `java.lang.Object`.

use crate::class::ClassRef;
use crate::heap::{Obj, Root};
use crate::natives::Registry;
use crate::throw::{Result, Throw};
use crate::vm::Vm;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Object")
        .without_effect(&["registerNatives"])
        .leaf("getClass", |_, this: Obj| -> Result<ClassRef> { Ok(this.class()) })
        .leaf("hashCode", |_, this: Obj| Ok(this.identity_hash()))
        .resumable("clone", clone)
        .leaf("notify", |vm: Vm, this: Obj| vm.check_owner(this).map(|()| vm.notify(this, false)))
        .leaf("notifyAll", |vm: Vm, this: Obj| vm.check_owner(this).map(|()| vm.notify(this, true)));
}

async fn clone(vm: Vm, this: Root) -> Result<Root> {
    let class = this.get().class();
    if !class.is_subtype_of(vm.library_class("java/lang/Cloneable")) {
        return Err(Throw::new("java/lang/CloneNotSupportedException", class.binary_name()));
    }
    let copy = vm.retrying(|| vm.copy_object(this.get()).map(Obj::root)).await?;
    if class.has_finalizer {
        vm.call_static::<()>("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", (&copy,)).await?;
    }
    Ok(copy)
}
