//! `Signal`. None comes from outside, but a program can raise one for itself.

use std::cell::RefCell;

use crate::heap::Obj;
use crate::natives::Registry;
use crate::thread::Status;
use crate::throw::Result;
use crate::vm::Vm;

/// Linux's, from number 1 on.
const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP \
                     TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";
/// QUIT, ILL, FPE, KILL, SEGV and STOP, which HotSpot or the system keeps for itself.
const RESERVED: [i32; 6] = [3, 4, 8, 9, 11, 19];
const IGNORE: i64 = 1;
const DISPATCH_TO_JAVA: i64 = 2;

#[derive(Default)]
struct Dispositions(RefCell<[i64; 32]>);

pub fn register(registry: &mut Registry) {
    let (class, find) = match registry.java {
        8 => ("sun/misc/Signal", "findSignal"),
        _ => ("jdk/internal/misc/Signal", "findSignal0"),
    };
    registry
        .class(class)
        .leaf(find, |_, name: Obj| {
            let name = name.to_text();
            Ok(NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as i32 + 1))
        })
        .leaf("handle0", |vm: Vm, signal: i32, disposition: i64| {
            let mut all = vm.local::<Dispositions>().0.borrow_mut();
            let own = all.get_mut(signal as usize).filter(|_| !RESERVED.contains(&signal));
            Ok(own.map_or(-1, |own| std::mem::replace(own, disposition)))
        })
        .resumable("raise0", move |vm, signal| raise(vm, class, signal));
}

async fn raise(vm: Vm, class: &str, signal: i32) -> Result<()> {
    let disposition = vm.local::<Dispositions>().0.borrow().get(signal as usize).copied();
    match disposition {
        Some(DISPATCH_TO_JAVA) => vm.call_static(class, "dispatch", "(I)V", (signal,)).await?,
        Some(IGNORE) => {}
        _ => vm.stop_with(Status::Exited(128 + signal)),
    }
    Ok(())
}
