//! The wasm module's allocator: `dlmalloc`, but for small blocks.
//!
//! Those, which are most of what class loading and the JIT ask for, come from a list for each size, without a header.
//!
//! # Contract
//! The module has one thread, and the allocator never calls itself.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::ptr::null_mut;

use dlmalloc::Dlmalloc;

use crate::mem::Pages;

const GRAIN: usize = 8;
const MAX_SMALL: usize = 128;
/// Small blocks of all sizes are cut from runs of this size.
const RUN: usize = 16 << 10;

struct State {
    large: Dlmalloc<Pages>,
    /// By size in grains: the first free block, which holds the next.
    free: [*mut u8; MAX_SMALL / GRAIN + 1],
    run: *mut u8,
    run_left: usize,
}

struct Allocator(UnsafeCell<State>);

unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(UnsafeCell::new(State {
    large: Dlmalloc::new_with_allocator(Pages),
    free: [null_mut(); _],
    run: null_mut(),
    run_left: 0,
}));

/// The size of a small block in grains.
fn grains(size: usize, align: usize) -> Option<usize> {
    (size <= MAX_SMALL && align <= GRAIN).then(|| size.div_ceil(GRAIN))
}

impl State {
    fn cut(&mut self, size: usize) -> *mut u8 {
        if self.run_left < size {
            let run = unsafe { self.large.malloc(RUN, GRAIN) };
            if run.is_null() {
                return run;
            }
            (self.run, self.run_left) = (run, RUN);
        }
        let block = self.run;
        (self.run, self.run_left) = (block.wrapping_add(size), self.run_left - size);
        block
    }
}

unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let state = unsafe { &mut *self.0.get() };
        let Some(grains) = grains(layout.size(), layout.align()) else {
            return unsafe { state.large.malloc(layout.size(), layout.align()) };
        };
        let block = state.free[grains];
        if block.is_null() {
            return state.cut(grains * GRAIN);
        }
        state.free[grains] = unsafe { block.cast::<*mut u8>().read() };
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let state = unsafe { &mut *self.0.get() };
        match grains(layout.size(), layout.align()) {
            Some(grains) => unsafe { block.cast::<*mut u8>().write(std::mem::replace(&mut state.free[grains], block)) },
            None => unsafe { state.large.free(block, layout.size(), layout.align()) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if grains(layout.size().min(size), layout.align()).is_none() {
                return (*self.0.get()).large.realloc(block, layout.size(), layout.align(), size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
