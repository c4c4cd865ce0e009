//! Compiles java/ with the javac that `JAVAC` names, or else the one on the path.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=java");
    let mut javac = Command::new(env::var("JAVAC").unwrap_or_else(|_| "javac".into()));
    javac.args(["-d", &env::var("OUT_DIR").unwrap(), "java/Greeter.java"]);
    assert!(javac.status().expect("javac starts").success());
}
