//! The memory beans: one pool, which is the whole heap, and its two collectors.

use std::cell::OnceCell;

use crate::heap::{Obj, Root};
use crate::natives::Registry;
use crate::throw::Result;
use crate::vm::Vm;

const POOL: &str = "sun/management/MemoryPoolImpl";
const YOUNG: &str = "Young Copying";
const FULL: &str = "Full Compacting";
const UNDEFINED: i64 = -1;

#[derive(Default)]
struct Beans(OnceCell<[Root; 3]>);

pub fn register(registry: &mut Registry) {
    registry
        .class("sun/management/MemoryImpl")
        .resumable("getMemoryPools0", pools)
        .resumable("getMemoryManagers0", managers)
        .resumable("getMemoryUsage0", memory_usage);
    registry.class("sun/management/MemoryManagerImpl").resumable("getMemoryPools0", |vm, _: Root| pools(vm));
    registry
        .class(POOL)
        .resumable("getMemoryManagers0", |vm, _: Root| managers(vm))
        .resumable("getUsage0", |vm: Vm, _: Root| heap_usage(vm, vm.heap.used()))
        .resumable("getPeakUsage0", |vm: Vm, _: Root| heap_usage(vm, vm.heap.peak_used()))
        .resumable("getCollectionUsage0", |vm: Vm, _: Root| heap_usage(vm, vm.heap.statistics().used_after_collection))
        .leaf("resetPeakUsage0", |vm: Vm, _: Obj| {
            vm.heap.reset_peak();
            Ok(())
        });
    registry
        .class("sun/management/GarbageCollectorImpl")
        .leaf("getCollectionCount", |vm, this| Ok(collections(vm, this).0 as i64))
        .leaf("getCollectionTime", |vm, this| Ok(collections(vm, this).1 as i64 / 1_000_000));
}

/// Their number, and the nanoseconds that they took.
fn collections(vm: Vm, collector: Obj) -> (u64, u64) {
    let all = vm.heap.statistics();
    match collector.get_ref("name").is_some_and(|name| name.to_text() == YOUNG) {
        true => (all.young_collections, all.young_nanos),
        false => (all.full_collections, all.full_nanos),
    }
}

async fn memory_usage(vm: Vm, _: Root, of_heap: bool) -> Result<Root> {
    let metadata = vm.metadata_used() as i64;
    if of_heap { heap_usage(vm, vm.heap.used()).await } else { usage(vm, metadata, metadata, UNDEFINED).await }
}

async fn heap_usage(vm: Vm, used: u32) -> Result<Root> {
    let committed = vm.heap.committed().max(used);
    usage(vm, used.into(), committed.into(), vm.heap.limit().max(committed).into()).await
}

async fn usage(vm: Vm, used: i64, committed: i64, max: i64) -> Result<Root> {
    let class = vm.boot_class("java/lang/management/MemoryUsage").await?;
    vm.construct(class, "(JJJJ)V", (UNDEFINED, used, committed, max)).await
}

/// The pool, then the collectors.
async fn beans(vm: Vm) -> Result<[Root; 3]> {
    if let Some(beans) = vm.local::<Beans>().0.get().cloned() {
        return Ok(beans);
    }
    let arguments = (vm.new_string("Heap")?.root(), true, UNDEFINED, UNDEFINED);
    let pool = vm.construct(vm.boot_class(POOL).await?, "(Ljava/lang/String;ZJJ)V", arguments).await?;
    let made = [pool, collector(vm, YOUNG).await?, collector(vm, FULL).await?];
    Ok(vm.local::<Beans>().0.get_or_init(|| made).clone())
}

async fn collector(vm: Vm, name: &str) -> Result<Root> {
    let name = vm.new_string(name)?.root();
    vm.construct(vm.boot_class("sun/management/GarbageCollectorImpl").await?, "(Ljava/lang/String;)V", (name,)).await
}

async fn pools(vm: Vm) -> Result<Root> {
    let [pool, ..] = beans(vm).await?;
    vm.reference_array_from(vm.library_class("java/lang/management/MemoryPoolMXBean"), [pool]).map(Obj::root)
}

async fn managers(vm: Vm) -> Result<Root> {
    let [_, collectors @ ..] = beans(vm).await?;
    vm.reference_array_from(vm.library_class("java/lang/management/MemoryManagerMXBean"), collectors).map(Obj::root)
}
