//! Rust values that Java holds on to by a `long`, where the JDK's own natives hand out a C pointer.

use std::cell::{RefCell, RefMut};

use crate::throw::{Result, Throw};
use crate::vm::Vm;

struct Handles<T> {
    values: Vec<Option<T>>,
    vacant: Vec<usize>,
}

impl<T> Default for Handles<T> {
    fn default() -> Handles<T> {
        Handles { values: Vec::new(), vacant: Vec::new() }
    }
}

impl Vm {
    /// The handle is never 0, which the JDK takes for "closed".
    pub(super) fn new_handle<T: 'static>(self, value: T) -> i64 {
        let mut handles = self.handles();
        let index = handles.vacant.pop().unwrap_or_else(|| {
            handles.values.push(None);
            handles.values.len() - 1
        });
        handles.values[index] = Some(value);
        index as i64 + 1
    }

    pub(super) fn handle<T: 'static>(self, handle: i64) -> Result<RefMut<'static, T>> {
        RefMut::filter_map(self.handles(), |handles| handles.values.get_mut(index_of(handle))?.as_mut())
            .map_err(|_| stale())
    }

    pub(super) fn free_handle<T: 'static>(self, handle: i64) -> Result<T> {
        let mut handles = self.handles();
        let value = handles.values.get_mut(index_of(handle)).and_then(Option::take).ok_or_else(stale)?;
        handles.vacant.push(index_of(handle));
        Ok(value)
    }

    fn handles<T: 'static>(self) -> RefMut<'static, Handles<T>> {
        self.local::<RefCell<Handles<T>>>().borrow_mut()
    }
}

fn index_of(handle: i64) -> usize {
    (handle as usize).wrapping_sub(1)
}

fn stale() -> Throw {
    Throw::new("java/lang/InternalError", "a native resource was used after it was freed")
}
