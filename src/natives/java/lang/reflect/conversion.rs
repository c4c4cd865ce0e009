//! The conversions that reflection applies to arguments and array elements (JLS 5.1.2).

use crate::value::{IntoJava, Kind, Value};

/// `None` unless `to` is `from`, or a widening of it.
pub fn widen((from, bits): (Kind, u64), to: Kind) -> Option<u64> {
    use Kind::{Byte, Char, Double, Float, Int, Long, Short};
    let integer = || if from == Long { i64::from_bits(bits) } else { i32::from_bits(bits).into() };
    Some(match (from, to) {
        _ if from == to => bits,
        (Byte, Short) | (Byte | Short | Char, Int) => bits,
        (Byte | Short | Char | Int, Long) => integer().into_bits(),
        (Byte | Short | Char | Int | Long, Float) => (integer() as f32).into_bits(),
        (Byte | Short | Char | Int | Long, Double) => (integer() as f64).into_bits(),
        (Float, Double) => f64::from(f32::from_bits(bits as u32)).into_bits(),
        _ => return None,
    })
}
