//! Says who waits for what when no thread can run again.

use rustc_hash::FxHashMap;

use super::{Blocker, ThreadRef};
use crate::class::text;
use crate::heap::Obj;
use crate::vm::Vm;

/// The report names at most this many threads.
const THREADS_SHOWN: usize = 50;

impl Vm {
    pub(super) fn deadlock_report(self) -> String {
        let stuck = self.threads().into_iter().filter(|thread| !thread.is_housekeeping.get());
        let lines: Vec<_> = stuck.filter_map(|thread| self.describe_wait(thread)).take(THREADS_SHOWN).collect();
        lines.join("\n")
    }

    /// The thread that holds the lock, or runs the initializer, for which this one waits.
    pub fn awaited_thread(self, thread: ThreadRef) -> Option<ThreadRef> {
        match thread.blocker()? {
            Blocker::Initialization(class) => class.initializing_thread.get(),
            Blocker::Park => exclusive_owner(thread.awaited_object()?)?.green_thread(),
            _ => self.monitor_owner(thread.awaited_object()?),
        }
    }

    /// The threads that wait for each other's monitors, and perhaps `java.util.concurrent` locks.
    pub fn threads_in_cycles(self, with_synchronizers: bool) -> Vec<ThreadRef> {
        let wants_lock = |thread: &ThreadRef| {
            matches!(thread.blocker(), Some(Blocker::Monitor(_))) || with_synchronizers && thread.is_parked()
        };
        let blocked: Vec<_> = self.threads().into_iter().filter(wants_lock).collect();
        let awaited: FxHashMap<_, _> =
            blocked.iter().filter_map(|&thread| Some((thread, self.awaited_thread(thread)?))).collect();
        let chain = |thread| std::iter::successors(awaited.get(&thread), |next| awaited.get(next)).take(awaited.len());
        blocked.into_iter().filter(|&thread| chain(thread).any(|&other| other == thread)).collect()
    }

    fn describe_wait(self, thread: ThreadRef) -> Option<String> {
        let owner = self.awaited_thread(thread).map(|owner| owner.name());
        let held = owner.as_ref().map_or(String::new(), |name| format!(", which \"{name}\" holds"));
        let wait = match thread.blocker()? {
            Blocker::Monitor(object) => format!("to lock {}{held}", describe(object.get())),
            Blocker::Notification(object) if object.get().is_instance_of("java/lang/Thread") => {
                format!("for \"{}\" to end", thread_name(object.get())?)
            }
            Blocker::Notification(object) => format!("to be notified on {}", describe(object.get())),
            Blocker::Initialization(class) => {
                format!("for \"{}\" to initialize {}", owner?, class.binary_name())
            }
            Blocker::Park => match thread.awaited_object() {
                Some(blocker) => format!("on {}{held}", describe(blocker)),
                None => "to be unparked".to_owned(),
            },
            Blocker::Sleep | Blocker::Stdin | Blocker::Host | Blocker::Internal(_) => return None,
        };
        let place = thread.stack.get().activations(true).find(|frame| !frame.method.class.loader.is_privileged());
        let place = place.map_or(String::new(), |frame| {
            let class = frame.method.class;
            let file = class.file().source_file().map_or("Unknown Source".to_owned(), text);
            let line = frame.line().map_or(String::new(), |line| format!(":{line}"));
            format!("\n\tat {}.{}({file}{line})", class.binary_name(), text(frame.method.name()))
        });
        Some(format!("\"{}\" waits {wait}{place}", thread.name()))
    }
}

fn describe(object: Obj) -> String {
    format!("{}@{:x}", object.class().binary_name(), object.identity_hash())
}

fn thread_name(thread: Obj) -> Option<String> {
    thread.get_ref("name").map(Obj::to_text)
}

fn exclusive_owner(synchronizer: Obj) -> Option<Obj> {
    let is_ownable = synchronizer.is_instance_of("java/util/concurrent/locks/AbstractOwnableSynchronizer");
    is_ownable.then(|| synchronizer.get_ref("exclusiveOwnerThread"))?
}
