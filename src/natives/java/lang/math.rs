//! `java.lang.Float`, `Double`, `Math` and `StrictMath`. Java 25 computes all but the square root in Java.

use crate::natives::Registry;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 15] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log10", libm::log10),
    ("cbrt", libm::cbrt),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("expm1", libm::expm1),
    ("log1p", libm::log1p),
];

const BINARY: [(&str, Binary); 4] =
    [("IEEEremainder", libm::remainder), ("atan2", libm::atan2), ("pow", power), ("hypot", libm::hypot)];

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Float")
        .leaf("floatToRawIntBits", |_, value: f32| Ok(value.to_bits() as i32))
        .leaf("intBitsToFloat", |_, bits: i32| Ok(f32::from_bits(bits as u32)));
    registry
        .class("java/lang/Double")
        .leaf("doubleToRawLongBits", |_, value: f64| Ok(value.to_bits() as i64))
        .leaf("longBitsToDouble", |_, bits: i64| Ok(f64::from_bits(bits as u64)));
    for class in ["java/lang/Math", "java/lang/StrictMath"] {
        registry.class(class).intrinsic("sqrt", |_, value: f64| Ok(value.sqrt()));
    }
    let mut strict = registry.class("java/lang/StrictMath");
    for (name, function) in UNARY {
        strict.leaf(name, move |_, x: f64| Ok(function(x)));
    }
    for (name, function) in BINARY {
        strict.leaf(name, move |_, x: f64, y: f64| Ok(function(x, y)));
    }
}

/// Unlike C, Java leaves 1 to an infinite or undefined power undefined.
fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}
