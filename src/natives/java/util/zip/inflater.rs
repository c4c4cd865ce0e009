//! `java.util.zip.Inflater`.

use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::{Progress, WINDOW_BITS, pending_input};
use crate::heap::Obj;
use crate::natives::Registry;
use crate::natives::transfer::{array_part, native_memory};
use crate::throw::{Result, Throw};
use crate::vm::Vm;

struct Inflater {
    stream: Inflate,
    has_header: bool,
    /// Of the output so far, or of the dictionary while that is wanted.
    adler: u32,
}

pub fn register(registry: &mut Registry) {
    registry
        .class("java/util/zip/Inflater")
        .without_effect(&["initIDs"])
        .leaf("init", |vm: Vm, is_raw: bool| {
            Ok(vm.new_handle(Inflater { stream: Inflate::new(!is_raw, WINDOW_BITS), has_header: !is_raw, adler: 1 }))
        })
        .leaf("setDictionary", |vm: Vm, handle: i64, array: Obj, offset: i32, length: i32| {
            set_dictionary(vm, handle, array_part(array, offset, length)?)
        })
        .leaf("setDictionaryBuffer", |vm: Vm, handle: i64, address: i64, length: i32| {
            set_dictionary(vm, handle, native_memory(address, length))
        })
        .leaf("inflateBytes", inflate_java8)
        .leaf("inflateBytesBytes", |vm, this, handle, input, from, available, output, to, room| {
            inflate(vm, this, handle, array_part(input, from, available)?, array_part(output, to, room)?)
        })
        .leaf("inflateBytesBuffer", |vm, this, handle, input, from, available, output, room| {
            inflate(vm, this, handle, array_part(input, from, available)?, native_memory(output, room))
        })
        .leaf("inflateBufferBytes", |vm, this, handle, input, available, output, to, room| {
            inflate(vm, this, handle, native_memory(input, available), array_part(output, to, room)?)
        })
        .leaf("inflateBufferBuffer", |vm, this, handle, input, available, output, room| {
            inflate(vm, this, handle, native_memory(input, available), native_memory(output, room))
        })
        .leaf("getAdler", |vm: Vm, handle: i64| Ok(vm.handle::<Inflater>(handle)?.adler as i32))
        .leaf("reset", |vm: Vm, handle: i64| {
            let inflater = &mut *vm.handle::<Inflater>(handle)?;
            inflater.stream.reset(inflater.has_header);
            inflater.adler = 1;
            Ok(())
        })
        .leaf("end", |vm: Vm, handle: i64| vm.free_handle::<Inflater>(handle).map(drop));
}

fn set_dictionary(vm: Vm, handle: i64, dictionary: &[u8]) -> Result<()> {
    let mut inflater = vm.handle::<Inflater>(handle)?;
    inflater.stream.set_dictionary(dictionary).map_err(|_| Throw::bare("java/lang/IllegalArgumentException"))?;
    inflater.adler = 1;
    Ok(())
}

fn inflate(vm: Vm, this: Obj, handle: i64, input: &[u8], output: &mut [u8]) -> Result<i64> {
    let (progress, outcome) = vm.handle::<Inflater>(handle)?.step(input, output);
    if outcome.is_err() {
        this.set("inputConsumed", progress.read as i32);
        this.set("outputConsumed", progress.written as i32);
    }
    outcome.map(|()| progress.packed())
}

fn inflate_java8(vm: Vm, this: Obj, handle: i64, output: Obj, offset: i32, length: i32) -> Result<i32> {
    let (progress, outcome) =
        vm.handle::<Inflater>(handle)?.step(pending_input(this)?, array_part(output, offset, length)?);
    outcome?;
    if progress.is_held_up {
        this.set("needDict", true);
    }
    Ok(progress.record_in(this))
}

impl Inflater {
    /// There may be progress before an error.
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> (Progress, Result<()>) {
        let before = (self.stream.total_in(), self.stream.total_out());
        let status = self.stream.decompress(input, output, InflateFlush::SyncFlush);
        let mut progress = Progress {
            read: (self.stream.total_in() - before.0) as usize,
            written: (self.stream.total_out() - before.1) as usize,
            is_finished: status == Ok(Status::StreamEnd),
            is_held_up: false,
        };
        if self.has_header {
            self.adler = adler32(self.adler, &output[..progress.written]);
        }
        match status {
            Ok(_) => {}
            Err(InflateError::NeedDict { dict_id }) => (self.adler, progress.is_held_up) = (dict_id, true),
            Err(error) => {
                let message = self.stream.error_message().unwrap_or(error.as_str());
                return (progress, Err(Throw::new("java/util/zip/DataFormatException", message)));
            }
        }
        (progress, Ok(()))
    }
}
