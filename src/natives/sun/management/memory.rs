//! The memory beans: a pool that is the whole heap, its two collectors, and a pool of class metadata.

use std::cell::OnceCell;

use crate::heap::{Obj, Root};
use crate::natives::Registry;
use crate::throw::Result;
use crate::vm::Vm;

const POOL: &str = "sun/management/MemoryPoolImpl";
const METASPACE: &str = "Metaspace";
const YOUNG: &str = "Young Copying";
const FULL: &str = "Full Compacting";
const UNDEFINED: i64 = -1;

#[derive(Default)]
struct Beans(OnceCell<[Root; 4]>);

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
        .resumable("getUsage0", |vm: Vm, pool: Root| pool_usage(vm, pool, vm.heap.used()))
        .resumable("getPeakUsage0", |vm: Vm, pool: Root| pool_usage(vm, pool, vm.heap.peak_used()))
        .resumable("getCollectionUsage0", |vm: Vm, pool: Root| {
            pool_usage(vm, pool, vm.heap.statistics().used_after_collection)
        })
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
    if of_heap { heap_usage(vm, vm.heap.used()).await } else { metadata_usage(vm).await }
}

/// Of metadata, only the present use is known.
async fn pool_usage(vm: Vm, pool: Root, heap_used: u32) -> Result<Root> {
    if pool.get().get("isHeap") { heap_usage(vm, heap_used).await } else { metadata_usage(vm).await }
}

async fn metadata_usage(vm: Vm) -> Result<Root> {
    let (used, limit) = (vm.metadata_used() as i64, vm.options.borrow().max_metaspace);
    usage(vm, used, used, limit.map_or(UNDEFINED, |limit| used.max(limit as i64))).await
}

async fn heap_usage(vm: Vm, used: u32) -> Result<Root> {
    let committed = vm.heap.committed().max(used);
    usage(vm, used.into(), committed.into(), vm.heap.limit().max(committed).into()).await
}

async fn usage(vm: Vm, used: i64, committed: i64, max: i64) -> Result<Root> {
    let class = vm.boot_class("java/lang/management/MemoryUsage").await?;
    vm.construct(class, "(JJJJ)V", (UNDEFINED, used, committed, max)).await
}

/// The pools, then the collectors.
async fn beans(vm: Vm) -> Result<[Root; 4]> {
    if let Some(beans) = vm.local::<Beans>().0.get().cloned() {
        return Ok(beans);
    }
    let made =
        [pool(vm, "Heap").await?, pool(vm, METASPACE).await?, collector(vm, YOUNG).await?, collector(vm, FULL).await?];
    Ok(vm.local::<Beans>().0.get_or_init(|| made).clone())
}

async fn pool(vm: Vm, name: &str) -> Result<Root> {
    let arguments = (vm.new_string(name)?.root(), name != METASPACE, UNDEFINED, UNDEFINED);
    vm.construct(vm.boot_class(POOL).await?, "(Ljava/lang/String;ZJJ)V", arguments).await
}

async fn collector(vm: Vm, name: &str) -> Result<Root> {
    let name = vm.new_string(name)?.root();
    vm.construct(vm.boot_class("sun/management/GarbageCollectorImpl").await?, "(Ljava/lang/String;)V", (name,)).await
}

async fn pools(vm: Vm) -> Result<Root> {
    let [pools @ .., _, _] = beans(vm).await?;
    vm.reference_array_from(vm.library_class("java/lang/management/MemoryPoolMXBean"), pools).map(Obj::root)
}

async fn managers(vm: Vm) -> Result<Root> {
    let [_, _, collectors @ ..] = beans(vm).await?;
    vm.reference_array_from(vm.library_class("java/lang/management/MemoryManagerMXBean"), collectors).map(Obj::root)
}
