//! When to collect, how large eden is, and when the heap counts as exhausted.

use std::cell::Cell;

use super::{EDEN_CAPACITY, Heap, MIB, major, minor};
use crate::vm::Vm;

const DEFAULT_LIMIT: u32 = 1024 * MIB;
/// Leaves room in the 4 GiB address space for metadata, files and the collector's own lists.
const MAX_LIMIT: u32 = 3072 * MIB;
const MIN_EDEN: u32 = 4 * MIB;
/// How far the old generation may grow before the next full collection, at the least.
const MIN_GROWTH: u32 = 24 * MIB;
/// What a program may allocate past the limit while it handles an `OutOfMemoryError`.
const GRACE: u32 = MIB / 4;
/// Old garbage holds weak references and loaders, so a full collection comes at least this often.
const YOUNG_COLLECTIONS_PER_FULL: u64 = 256;
/// Under `-XX:+StressGC`: the size of eden, and how often a collection is a full one.
const STRESS_EDEN: u32 = 16 << 10;
const STRESS_COLLECTIONS_PER_FULL: u64 = 64;
/// Eden grows even so, or a program with a deep stack or much garbage would take minutes.
const STRESS_COLLECTIONS_PER_DOUBLING: u64 = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collection {
    Young,
    Full,
    /// A full collection that also clears soft references.
    LastResort,
}

#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub young_collections: u64,
    pub full_collections: u64,
    pub young_nanos: u64,
    pub full_nanos: u64,
    pub used_after_collection: u32,
    peak_before_collection: u32,
}

pub(super) struct Policy {
    limit: Cell<u32>,
    eden_size: Cell<u32>,
    /// The old generation's size at which a full collection is due.
    full_threshold: Cell<u32>,
    stress: Cell<bool>,
    statistics: Cell<Statistics>,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            limit: Cell::new(DEFAULT_LIMIT),
            eden_size: Cell::new(MIN_EDEN),
            full_threshold: Cell::new(MIN_GROWTH),
            stress: Cell::new(false),
            statistics: Cell::default(),
        }
    }
}

impl Policy {
    pub(super) fn eden_size(&self) -> u32 {
        let doublings = self.statistics.get().young_collections / STRESS_COLLECTIONS_PER_DOUBLING;
        if self.stress.get() { STRESS_EDEN << doublings.min(7) } else { self.eden_size.get() }
    }
}

impl Heap {
    /// Applies `-Xmx` and `-XX:+StressGC`.
    pub fn configure(&self, limit: Option<u64>, stress: bool) {
        let limit = limit.map_or(DEFAULT_LIMIT, |bytes| bytes.min(MAX_LIMIT.into()) as u32);
        self.policy.limit.set(limit);
        self.policy.full_threshold.set(self.policy.full_threshold.get().min(limit));
        self.policy.stress.set(stress);
        self.open_eden(0);
    }

    pub fn limit(&self) -> u32 {
        self.policy.limit.get()
    }

    /// Bytes that objects take, dead ones included.
    pub fn used(&self) -> u32 {
        self.old.borrow().used + self.survivors.get().1 + (self.top.get() - self.young_start())
    }

    /// Bytes that objects may take before the heap has to grow.
    pub fn committed(&self) -> u32 {
        (self.policy.full_threshold.get() + self.policy.eden_size.get()).min(self.limit()).max(self.used())
    }

    pub fn statistics(&self) -> Statistics {
        self.policy.statistics.get()
    }

    pub fn peak_used(&self) -> u32 {
        self.statistics().peak_before_collection.max(self.used())
    }

    pub fn reset_peak(&self) {
        self.policy.statistics.update(|all| Statistics { peak_before_collection: 0, ..all });
    }

    fn tenured(&self) -> u32 {
        self.old.borrow().used
    }

    /// Whether a large allocation may go ahead. If not, only a collection can tell whether it fits.
    pub(super) fn admit_large(&self, size: u32) -> bool {
        let total = self.tenured().saturating_add(size);
        if total > self.policy.full_threshold.get() {
            self.want(Collection::Full);
        }
        total <= self.limit()
    }

    /// Sets eden's end: its size, but no more than the limit leaves, and no less than `at_least`.
    fn open_eden(&self, at_least: u32) {
        let room = self.limit().saturating_sub(self.tenured() + self.survivors.get().1);
        let size = self.policy.eden_size().min(room).max(at_least).min(EDEN_CAPACITY) & !7;
        self.eden_end.set((self.young_start() + size).max(self.end.get()));
    }
}

impl Vm {
    /// Runs the collection that is wanted, and stronger ones until `needed` more bytes fit. Returns whether they do.
    /// No compiled frame or raw reference may be live.
    pub(crate) fn collect_garbage(self, needed: u32) -> bool {
        let (heap, policy) = (&self.heap, &self.heap.policy);
        // With less than this free, a program would spend all its time collecting.
        let slack = if needed == 0 { 0 } else { heap.limit() / 64 };
        let fits = || heap.used().saturating_add(needed).saturating_add(slack) <= heap.limit();
        policy.statistics.set(Statistics { peak_before_collection: heap.peak_used(), ..heap.statistics() });
        let wanted = heap.wanted.take().unwrap_or(Collection::Young);
        let mut full = wanted != Collection::Young;
        if !full {
            self.collect_young();
            let period = if policy.stress.get() { STRESS_COLLECTIONS_PER_FULL } else { YOUNG_COLLECTIONS_PER_FULL };
            let overdue = heap.statistics().young_collections.is_multiple_of(period);
            full = overdue || !fits() || heap.tenured() > policy.full_threshold.get();
        }
        if full {
            self.collect_fully(wanted == Collection::LastResort);
            if !fits() {
                self.collect_fully(true);
            }
        }
        policy.statistics.set(Statistics { used_after_collection: heap.used(), ..heap.statistics() });
        let fits = fits();
        let in_grace = heap.used() < heap.limit().saturating_add(16 * GRACE);
        heap.open_eden(if fits { needed.min(MIB) + 8 } else { GRACE * u32::from(in_grace) });
        self.announce_cleared_references();
        fits
    }

    fn collect_young(self) {
        let policy = &self.heap.policy;
        let start = self.host.monotonic_nanos();
        let copied = minor::collect(self, false);
        let mut statistics = policy.statistics.get();
        statistics.young_collections += 1;
        statistics.young_nanos += self.host.monotonic_nanos() - start;
        policy.statistics.set(statistics);
        // A small eden stays in cache; a large one gives objects time to die.
        let size = policy.eden_size.get();
        if copied > size / 64 {
            policy.eden_size.set((2 * size).min(EDEN_CAPACITY).min(self.heap.limit() / 4).max(size));
        }
    }

    fn collect_fully(self, clear_soft: bool) {
        let (heap, policy) = (&self.heap, &self.heap.policy);
        let start = self.host.monotonic_nanos();
        minor::collect(self, true);
        major::collect(self, clear_soft);
        let mut statistics = policy.statistics.get();
        statistics.full_collections += 1;
        statistics.full_nanos += self.host.monotonic_nanos() - start;
        policy.statistics.set(statistics);
        let live = heap.tenured();
        policy.full_threshold.set(live.saturating_add((live + live / 2).max(MIN_GROWTH)).min(heap.limit()));
    }
}
