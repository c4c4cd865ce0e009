//! Compiles hot methods to WebAssembly.

use rustc_hash::FxHashSet;

use crate::class::{ClassRef, MethodRef};
use crate::ir::Code;
use crate::mem::{Addr, Ptr};
use crate::vm::Vm;

#[derive(Default)]
pub struct Jit {}

pub fn interpreter_entry() -> u32 {
    0
}

pub fn call(_entry: u32, _fp: Addr, _method: MethodRef) -> u64 {
    unreachable!("nothing is compiled")
}

impl Jit {
    pub fn is_compiled(&self, _method: MethodRef) -> bool {
        false
    }
    pub fn report_calls(&self, _vm: Vm, _method: MethodRef, _code: Ptr<Code>, _calls: u32) {}
    pub fn report_loop(&self, _vm: Vm, _method: MethodRef, _pc: Addr) -> Option<u32> {
        None
    }
    pub fn translated(&self, _vm: Vm, _method: MethodRef) {}
    pub fn open_window(&self, _vm: Vm, _fp: Addr) {}
    pub fn reclaim(&self) {}
    pub fn method_overridden(&self, _vm: Vm, _method: MethodRef) {}
    /// Call from a resumable native before the target of this `CallSite` changes.
    pub fn call_site_changed(&self, _vm: Vm, _site: crate::heap::Obj) {}
    pub fn forget_dead(&self, _vm: Vm, _classes: &FxHashSet<ClassRef>) {}
}
