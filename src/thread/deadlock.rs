//! Says who waits for what when no thread can run again.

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

    fn describe_wait(self, thread: ThreadRef) -> Option<String> {
        let held_by = |owner: Option<String>| owner.map_or(String::new(), |name| format!(", which \"{name}\" holds"));
        let wait = match thread.blocker()? {
            Blocker::Monitor(object) => {
                let owner = self.monitor_owner(object.get()).map(|owner| owner.name());
                format!("to lock {}{}", describe(object.get()), held_by(owner))
            }
            Blocker::Notification(object) if self.is_thread(object.get()) => {
                format!("for \"{}\" to end", thread_name(object.get())?)
            }
            Blocker::Notification(object) => format!("to be notified on {}", describe(object.get())),
            Blocker::Initialization(class) => {
                format!("for \"{}\" to initialize {}", class.initializing_thread.get()?.name(), class.binary_name())
            }
            Blocker::Park => match thread.object()?.get_ref("parkBlocker") {
                Some(blocker) => format!("on {}{}", describe(blocker), held_by(exclusive_owner(blocker))),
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

    fn is_thread(self, object: Obj) -> bool {
        object.class().ancestors().any(|class| class.is_library_class("java/lang/Thread"))
    }
}

fn describe(object: Obj) -> String {
    format!("{}@{:x}", object.class().binary_name(), object.identity_hash())
}

fn thread_name(thread: Obj) -> Option<String> {
    thread.get_ref("name").map(Obj::to_text)
}

fn exclusive_owner(synchronizer: Obj) -> Option<String> {
    let ownable = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
    synchronizer.class().ancestors().find(|class| class.is_library_class(ownable))?;
    thread_name(synchronizer.get_ref("exclusiveOwnerThread")?)
}
