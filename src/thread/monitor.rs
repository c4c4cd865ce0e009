//! Monitors (JVMS 2.11.10, JLS 17.2).
//!
//! An object's header says only that it is locked; the owner's lock stack says by whom and how often. So a lock that
//! nobody contends costs one bit and one push. Threads that wait are listed by the object's identity hash.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Blocker, ThreadRef, Wake};
use crate::heap::object::{CONTENDED, LOCKED};
use crate::heap::{Obj, Root};
use crate::throw::{Result, Throw};
use crate::vm::Vm;

/// Added to a lock-stack entry for a monitor that the thread held already.
const REENTRY: u32 = 1;

#[derive(Default)]
struct Queues(RefCell<FxHashMap<i32, VecDeque<(Root, ThreadRef)>>>);

impl Queues {
    fn push(&self, object: &Root, thread: ThreadRef) {
        self.0.borrow_mut().entry(object.get().identity_hash()).or_default().push_back((object.clone(), thread));
    }

    /// Removes the first of an object's threads that is `wanted`.
    fn take(&self, object: Obj, wanted: impl Fn(ThreadRef) -> bool) -> Option<ThreadRef> {
        let mut queues = self.0.borrow_mut();
        let queue = queues.get_mut(&object.identity_hash())?;
        let index = queue.iter().position(|(root, thread)| root.get() == object && wanted(*thread))?;
        let (_, thread) = queue.remove(index)?;
        if queue.is_empty() {
            queues.remove(&object.identity_hash());
        }
        Some(thread)
    }
}

#[derive(Default)]
pub(super) struct Monitors {
    entrants: Queues,
    wait_sets: Queues,
}

impl Vm {
    /// Locks the object unless another thread has.
    #[inline]
    pub fn try_enter_monitor(self, object: Obj) -> bool {
        if object.word() & LOCKED == 0 {
            object.set_word(object.word() | LOCKED);
            self.stack().push_lock(object.address());
        } else if self.holds_lock(object) {
            self.stack().push_lock(object.address() + REENTRY);
        } else {
            return false;
        }
        true
    }

    pub async fn enter_monitor(self, object: &Root) {
        if !self.try_enter_monitor(object.get()) {
            self.acquire(object).await;
            self.stack().push_lock(object.get().address());
        }
    }

    /// Waits until the lock bit is this thread's.
    async fn acquire(self, object: &Root) {
        let thread = self.current_thread();
        while object.get().word() & LOCKED != 0 {
            object.get().set_word(object.get().word() | CONTENDED);
            self.scheduler.monitors.entrants.push(object, thread);
            if self.block(Blocker::Monitor(object.clone()), None).await == Wake::Granted {
                break;
            }
            thread.is_starving.set(true);
        }
        thread.is_starving.set(false);
        object.get().set_word(object.get().word() | LOCKED);
    }

    #[inline]
    pub fn exit_monitor(self, object: Obj) -> Result<()> {
        let stack = self.stack();
        let locks = stack.locks();
        let index =
            locks.iter().rposition(|&entry| entry & !REENTRY == object.address()).ok_or_else(|| self.not_owner())?;
        let entry = locks[index];
        if index + 1 < locks.len() {
            locks.copy_within(index + 1.., index);
        }
        stack.locks_top.set(stack.locks_top.get() - 4);
        if entry & REENTRY == 0 {
            self.release(object);
        }
        Ok(())
    }

    #[inline]
    fn release(self, object: Obj) {
        object.set_word(object.word() & !LOCKED);
        if object.word() & CONTENDED != 0 {
            self.admit_entrant(object);
        }
    }

    /// The woken thread competes for the lock, which keeps busy threads running. If it loses, it gets the lock next time.
    #[cold]
    fn admit_entrant(self, object: Obj) {
        match self.scheduler.monitors.entrants.take(object, |_| true) {
            Some(thread) if thread.is_starving.get() => {
                object.set_word(object.word() | LOCKED);
                self.wake(thread, Wake::Granted);
            }
            Some(thread) => self.wake(thread, Wake::Signalled),
            None => object.set_word(object.word() & !CONTENDED),
        }
    }

    pub(super) fn release_all_monitors(self) {
        while let Some(object) = self.stack().locks().last().and_then(|entry| Obj::at(entry & !REENTRY)) {
            drop(self.exit_monitor(object));
        }
    }

    pub fn holds_lock(self, object: Obj) -> bool {
        self.stack().locks().iter().rev().any(|&entry| entry & !REENTRY == object.address())
    }

    /// The thread that holds the object's monitor.
    pub fn monitor_owner(self, object: Obj) -> Option<ThreadRef> {
        self.threads().into_iter().find(|thread| {
            let has_let_go = matches!(thread.blocker(), Some(Blocker::Monitor(root) | Blocker::Notification(root)) if root.get() == object);
            !has_let_go && thread.stack.get().locks().contains(&object.address())
        })
    }

    #[cold]
    fn not_owner(self) -> Throw {
        const CLASS: &str = "java/lang/IllegalMonitorStateException";
        if self.is_java8() { Throw::bare(CLASS) } else { Throw::new(CLASS, "current thread is not owner") }
    }

    pub fn check_owner(self, object: Obj) -> Result<()> {
        if self.holds_lock(object) { Ok(()) } else { Err(self.not_owner()) }
    }

    /// `Object.wait`, without the interrupt status: wake the thread with [`Wake::Interrupted`] to end it.
    pub async fn wait_on(self, object: &Root, timeout_nanos: Option<u64>) -> Result<Wake> {
        self.check_owner(object.get())?;
        self.scheduler.monitors.wait_sets.push(object, self.current_thread());
        // Its lock-stack entries stay, for the same depth afterwards.
        self.release(object.get());
        let wake = self.block(Blocker::Notification(object.clone()), timeout_nanos).await;
        self.acquire(object).await;
        Ok(wake)
    }

    /// Wakes one or all of the threads that wait on the object, whoever holds its lock.
    pub fn notify(self, object: Obj, all: bool) {
        while let Some(thread) = self.scheduler.monitors.wait_sets.take(object, |_| true) {
            self.wake(thread, Wake::Signalled);
            if !all {
                break;
            }
        }
    }

    pub(super) fn leave_wait_set(self, object: Obj, thread: ThreadRef) {
        self.scheduler.monitors.wait_sets.take(object, |waiter| waiter == thread);
    }
}
