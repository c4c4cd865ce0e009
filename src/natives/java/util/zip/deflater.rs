//! `java.util.zip.Deflater`.

use zlib_rs::adler32::adler32;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status, Strategy};

use super::{Progress, WINDOW_BITS, pending_input};
use crate::heap::Obj;
use crate::natives::Registry;
use crate::natives::transfer::{array_part, native_memory};
use crate::throw::{Result, Throw};
use crate::vm::Vm;

/// zlib's `Z_FINISH`.
const FINISH: i32 = 4;

struct Deflater {
    stream: Deflate,
    has_header: bool,
    /// Kept while the stream is fresh, in case it must be made again with other settings.
    dictionary: Option<Vec<u8>>,
    is_fresh: bool,
    /// Of the input so far, or of the dictionary before there is any.
    adler: u32,
}

#[derive(Clone, Copy)]
struct Settings {
    level: i32,
    strategy: i32,
}

pub fn register(registry: &mut Registry) {
    registry
        .class("java/util/zip/Deflater")
        .without_effect(&["initIDs"])
        .leaf("init", init)
        .leaf("setDictionary", |vm: Vm, handle: i64, array: Obj, offset: i32, length: i32| {
            vm.handle::<Deflater>(handle)?.set_dictionary(array_part(array, offset, length)?)
        })
        .leaf("setDictionaryBuffer", |vm: Vm, handle: i64, address: i64, length: i32| {
            vm.handle::<Deflater>(handle)?.set_dictionary(native_memory(address, length))
        })
        .leaf("deflateBytes", deflate_java8)
        .leaf("deflateBytesBytes", |vm, _: Obj, handle, input, from, available, output, to, room, flush, change| {
            deflate(vm, handle, array_part(input, from, available)?, array_part(output, to, room)?, flush, change)
        })
        .leaf("deflateBytesBuffer", |vm, _: Obj, handle, input, from, available, output, room, flush, change| {
            deflate(vm, handle, array_part(input, from, available)?, native_memory(output, room), flush, change)
        })
        .leaf("deflateBufferBytes", |vm, _: Obj, handle, input, available, output, to, room, flush, change| {
            deflate(vm, handle, native_memory(input, available), array_part(output, to, room)?, flush, change)
        })
        .leaf("deflateBufferBuffer", |vm, _: Obj, handle, input, available, output, room, flush, change| {
            deflate(vm, handle, native_memory(input, available), native_memory(output, room), flush, change)
        })
        .leaf("getAdler", |vm: Vm, handle: i64| Ok(vm.handle::<Deflater>(handle)?.adler as i32))
        .leaf("reset", |vm: Vm, handle: i64| {
            let mut deflater = vm.handle::<Deflater>(handle)?;
            deflater.stream.reset();
            (deflater.dictionary, deflater.is_fresh, deflater.adler) = (None, true, 1);
            Ok(())
        })
        .leaf("end", |vm: Vm, handle: i64| vm.free_handle::<Deflater>(handle).map(drop));
}

fn init(vm: Vm, level: i32, strategy: i32, is_raw: bool) -> Result<i64> {
    let (settings, has_header) = (Settings { level, strategy }, !is_raw);
    let stream = settings.new_stream(has_header)?;
    Ok(vm.new_handle(Deflater { stream, has_header, dictionary: None, is_fresh: true, adler: 1 }))
}

/// `change` is 0, or 1 with the new strategy in the next two bits and the new level above them.
fn deflate(vm: Vm, handle: i64, input: &[u8], output: &mut [u8], flush: i32, change: i32) -> Result<i64> {
    let settings = (change & 1 != 0).then_some(Settings { level: change >> 3, strategy: change >> 1 & 3 });
    Ok(vm.handle::<Deflater>(handle)?.step(input, output, flush, settings)?.packed())
}

fn deflate_java8(vm: Vm, this: Obj, handle: i64, output: Obj, offset: i32, length: i32, flush: i32) -> Result<i32> {
    let settings =
        this.get::<bool>("setParams").then(|| Settings { level: this.get("level"), strategy: this.get("strategy") });
    let flush = if this.get("finish") { FINISH } else { flush };
    let output = array_part(output, offset, length)?;
    let progress = vm.handle::<Deflater>(handle)?.step(pending_input(this)?, output, flush, settings)?;
    this.set("setParams", progress.is_held_up);
    Ok(progress.record_in(this))
}

impl Settings {
    fn new_stream(self, has_header: bool) -> Result<Deflate> {
        if !(-1..=9).contains(&self.level) {
            return Err(illegal_argument());
        }
        Ok(Deflate::new_with_config(DeflateConfig {
            level: self.level,
            strategy: Strategy::try_from(self.strategy).map_err(|_| illegal_argument())?,
            window_bits: i32::from(WINDOW_BITS) * if has_header { 1 } else { -1 },
            ..DeflateConfig::default()
        }))
    }
}

impl Deflater {
    fn set_dictionary(&mut self, dictionary: &[u8]) -> Result<()> {
        self.adler = self.stream.set_dictionary(dictionary).map_err(|_| illegal_argument())?;
        self.dictionary = self.is_fresh.then(|| dictionary.to_vec());
        Ok(())
    }

    /// As in the JDK, a call that changes the settings does nothing else.
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32, settings: Option<Settings>) -> Result<Progress> {
        match settings {
            Some(settings) => self.change(settings, output),
            None => {
                let flush = DeflateFlush::try_from(flush).map_err(|_| illegal_argument())?;
                self.compress(input, output, flush)
            }
        }
    }

    fn change(&mut self, settings: Settings, output: &mut [u8]) -> Result<Progress> {
        if self.is_fresh {
            self.stream = settings.new_stream(self.has_header)?;
            self.dictionary.take().map_or(Ok(()), |dictionary| self.set_dictionary(&dictionary))?;
            return Ok(Progress::default());
        }
        // The block in progress must be out first. zlib-rs cannot set a strategy in mid-stream, which costs only size.
        let progress = self.compress(&[], output, DeflateFlush::Block)?;
        let is_done = progress.written < output.len() && self.stream.set_level(settings.level) != Ok(Status::BufError);
        Ok(Progress { is_held_up: !is_done, ..progress })
    }

    fn compress(&mut self, input: &[u8], output: &mut [u8], flush: DeflateFlush) -> Result<Progress> {
        let before = (self.stream.total_in(), self.stream.total_out());
        let status = self.stream.compress(input, output, flush);
        let status = status.map_err(|error| Throw::new("java/lang/InternalError", error.as_str()))?;
        let read = (self.stream.total_in() - before.0) as usize;
        if self.is_fresh && !output.is_empty() {
            (self.dictionary, self.is_fresh, self.adler) = (None, false, 1);
        }
        if self.has_header {
            self.adler = adler32(self.adler, &input[..read]);
        }
        let written = (self.stream.total_out() - before.1) as usize;
        Ok(Progress { read, written, is_finished: status == Status::StreamEnd, is_held_up: false })
    }
}

fn illegal_argument() -> Throw {
    Throw::bare("java/lang/IllegalArgumentException")
}
