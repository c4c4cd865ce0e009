//! The exports that reach the guest's files.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{LAUNCHED_AT, jvm, to_js};
use crate::files::{Errno, FileType, Files, FsError, FsResult, WORKING_DIRECTORY};

#[wasm_bindgen(js_name = addRuntime)]
pub fn add_runtime(manifest: &[u8]) -> Result<(), String> {
    jvm().files().add_runtime(manifest).map(drop).map_err(|error| error.to_string())
}

#[wasm_bindgen]
pub fn mount(guest_path: &str, id: u32, writable: bool) -> Result<(), String> {
    at(guest_path, |files| files.mount(guest_path, id, writable))
}

#[wasm_bindgen(js_name = writeFile)]
pub fn write_file(path: &str, bytes: &[u8]) -> Result<(), String> {
    at(path, |files| files.write_file(path, bytes))
}

#[wasm_bindgen(js_name = readFile)]
pub fn read_file(path: &str) -> Result<Vec<u8>, String> {
    at(path, |files| files.read_file(path))
}

/// A file that is not there is not an error.
#[wasm_bindgen(js_name = removeFile)]
pub fn remove_file(path: &str) -> Result<(), String> {
    at(path, |files| match files.remove(path) {
        Err(FsError::Os(Errno::ENOENT)) => Ok(()),
        outcome => outcome,
    })
}

#[wasm_bindgen(js_name = listFiles)]
pub fn list_files(folder: &str) -> Result<JsValue, String> {
    #[derive(Serialize)]
    struct FileInfo {
        name: String,
        size: f64,
        directory: bool,
    }
    let describe = |files: &Files, name: String| {
        let stat = files.link_stat(&format!("{folder}/{name}"))?;
        Ok(FileInfo { name, size: stat.size as f64, directory: stat.is_directory() })
    };
    let list = |files: &mut Files| files.list(folder)?.into_iter().map(|name| describe(files, name)).collect();
    at::<Vec<_>>(folder, list).map(|infos| to_js(&infos))
}

/// The working folder's readable files in memory that changed after the launch, by relative path.
#[wasm_bindgen(js_name = changedFiles)]
pub fn changed_files() -> Vec<String> {
    let files = jvm().files();
    let memory = files.stat("/").map(|stat| stat.device);
    let (mut changed, mut pending) = (Vec::new(), vec![WORKING_DIRECTORY.to_owned()]);
    while let Some(path) = pending.pop() {
        let Some(stat) = files.link_stat(&path).ok().filter(|stat| Ok(stat.device) == memory) else { continue };
        if stat.is_directory() {
            pending.extend(files.list(&path).into_iter().flatten().map(|name| format!("{path}/{name}")));
        } else if stat.file_type == FileType::File && stat.modified > LAUNCHED_AT.get() && stat.permissions & 0o400 != 0
        {
            changed.extend(path.get(WORKING_DIRECTORY.len() + 1..).map(str::to_owned));
        }
    }
    changed
}

fn at<T>(path: &str, action: impl FnOnce(&mut Files) -> FsResult<T>) -> Result<T, String> {
    action(&mut jvm().files()).map_err(|error| format!("{path}: {error}"))
}
