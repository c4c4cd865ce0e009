//! `java.util.zip`, on zlib-rs.

mod deflater;
mod inflater;
mod zip_file;

use zlib_rs::adler32::adler32;
use zlib_rs::crc32::crc32;

use crate::heap::Obj;
use crate::natives::Registry;
use crate::natives::transfer::{array_part, native_memory};
use crate::throw::Result;

/// The largest window that deflate has, and the only one that the JDK asks for.
const WINDOW_BITS: u8 = 15;

pub fn register(registry: &mut Registry) {
    deflater::register(registry);
    inflater::register(registry);
    zip_file::register(registry);
    register_checksum(registry, "java/util/zip/CRC32", crc32);
    register_checksum(registry, "java/util/zip/Adler32", adler32);
}

fn register_checksum(registry: &mut Registry, class: &'static str, checksum: fn(u32, &[u8]) -> u32) {
    let update = move |sum: i32, bytes: &[u8]| -> Result<i32> { Ok(checksum(sum as u32, bytes) as i32) };
    let of_array =
        move |_, sum: i32, array: Obj, offset: i32, length: i32| update(sum, array_part(array, offset, length)?);
    let of_memory = move |_, sum: i32, address: i64, offset: i32, length: i32| {
        update(sum, native_memory(address + i64::from(offset), length))
    };
    registry
        .class(class)
        .leaf("update", move |_, sum: i32, byte: i32| update(sum, &[byte as u8]))
        .leaf("updateBytes", of_array)
        .leaf("updateBytes0", of_array)
        .leaf("updateByteBuffer", of_memory)
        .leaf("updateByteBuffer0", of_memory);
}

/// What one call of a compressor or decompressor did.
#[derive(Clone, Copy, Default)]
struct Progress {
    read: usize,
    written: usize,
    is_finished: bool,
    /// An `Inflater` needs its dictionary, or a `Deflater` is yet to take its new level.
    is_held_up: bool,
}

impl Progress {
    /// Java 25 takes it all in one `long`.
    fn packed(self) -> i64 {
        self.read as i64
            | (self.written as i64) << 31
            | i64::from(self.is_finished) << 62
            | i64::from(self.is_held_up) << 63
    }

    /// Java 8 has the native update the stream's fields, and takes the count of bytes written.
    fn record_in(self, stream: Obj) -> i32 {
        stream.set("off", stream.get::<i32>("off") + self.read as i32);
        stream.set("len", stream.get::<i32>("len") - self.read as i32);
        stream.set("finished", self.is_finished || stream.get("finished"));
        self.written as i32
    }
}

/// The input that a Java 8 `Inflater` or `Deflater` has left.
fn pending_input<'a>(stream: Obj) -> Result<&'a [u8]> {
    let Some(array) = stream.get_ref("buf") else { return Ok(&[]) };
    Ok(array_part(array, stream.get("off"), stream.get("len"))?)
}
