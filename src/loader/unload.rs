//! Unloading (JLS 12.7): freeing the classes and loaders that a full collection found unreachable.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use crate::class::{ClassRef, LoaderRef};
use crate::heap::{Collection, Obj};
use crate::mem::Ptr;
use crate::throw::{Result, Throw};
use crate::vm::Vm;

/// How much metadata may grow before a collection looks for classes to unload, at the least.
const MIN_GROWTH: u64 = 16 << 20;
/// The limit without `-XX:MaxMetaspaceSize`.
const DEFAULT_LIMIT: u64 = 768 << 20;

/// An estimate of the memory that classes take outside the heap.
#[derive(Default)]
pub(super) struct Metadata {
    used: Cell<u64>,
    after_collection: Cell<u64>,
    unloaded_classes: Cell<u32>,
}

fn metadata_size(file_size: usize) -> u64 {
    1024 + 2 * file_size as u64
}

/// Unreachable, and still in memory while the collector walks over their instances.
pub struct Dead {
    classes: Vec<ClassRef>,
    loaders: Vec<LoaderRef>,
}

impl Vm {
    pub fn metadata_used(self) -> u64 {
        self.loading.metadata.used.get()
    }

    pub fn unloaded_classes(self) -> u32 {
        self.loading.metadata.unloaded_classes.get()
    }

    /// Counts a new class's metadata, collecting first if it has grown much.
    pub(super) async fn reserve_metadata(self, file_size: usize) -> Result<()> {
        let limit = self.options.borrow().max_metaspace.unwrap_or(DEFAULT_LIMIT);
        let needed = || self.metadata_used() + metadata_size(file_size);
        let base = self.loading.metadata.after_collection.get();
        // Nothing can be collected before the first mirrors are complete.
        if self.primitive_classes().next().is_some() {
            if needed() > limit.min(base + base.max(MIN_GROWTH)) {
                self.collect(Collection::Full).await;
            }
            if needed() > limit {
                self.collect(Collection::LastResort).await;
            }
        }
        if needed() > limit {
            return Err(Throw::out_of_memory("Metaspace"));
        }
        self.loading.metadata.used.set(needed());
        Ok(())
    }

    /// Takes the unreachable classes and loaders out of every table.
    pub(crate) fn take_dead_classes(self, is_live: impl Fn(Obj) -> bool) -> Dead {
        let is_dead_loader = |loader: LoaderRef| loader.object().is_some_and(|object| !is_live(object));
        let is_dead = |class: ClassRef| !is_live(class.mirror());
        let classes: Vec<_> = self.classes.borrow_mut().extract_if(.., |class| is_dead(*class)).collect();
        let loaders: Vec<_> = self.loaders.borrow_mut().extract_if(.., |loader| is_dead_loader(*loader)).collect();
        classes.iter().for_each(|&class| self.observe_unload(class));
        if !classes.is_empty() || !loaders.is_empty() {
            self.revoke_provisional_code();
            self.loading.constraints.forget(is_dead_loader, is_dead);
            self.dispatch_cache.clear();
            for class in self.classes.borrow().iter() {
                class.forget_subtype_answers();
                for code in class.methods.iter().filter_map(|method| method.code.get()) {
                    code.sites.borrow().iter().for_each(|site| site.forget_dead_receivers(is_dead));
                }
            }
        }
        self.jit.forget_dead(self, &classes.iter().copied().collect::<FxHashSet<_>>());
        Dead { classes, loaders }
    }

    pub(crate) fn free_dead_classes(self, dead: Dead) {
        let metadata = &self.loading.metadata;
        let freed: u64 =
            dead.classes.iter().filter_map(|class| Some(metadata_size(class.file.as_ref()?.bytes().len()))).sum();
        metadata.used.set(metadata.used.get().saturating_sub(freed));
        let from_files = dead.classes.iter().filter(|class| class.file.is_some()).count();
        metadata.unloaded_classes.update(|count| count + from_files as u32);
        metadata.after_collection.set(metadata.used.get());
        dead.classes.into_iter().for_each(Ptr::free);
        for loader in &dead.loaders {
            loader.modules.borrow().iter().for_each(|module| module.object.release());
        }
        dead.loaders.into_iter().for_each(Ptr::free);
    }
}
