use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Response, WorkerGlobalScope};

/// The test runner serves the crate's own folder.
pub async fn fetch(path: &str) -> Result<Vec<u8>, String> {
    let describe = |error: JsValue| format!("{error:?}");
    let request = js_sys::global().unchecked_into::<WorkerGlobalScope>().fetch_with_str(path);
    let response: Response = JsFuture::from(request).await.map_err(describe)?.unchecked_into();
    if !response.ok() {
        return Err(format!("status {}", response.status()));
    }
    let buffer = JsFuture::from(response.array_buffer().map_err(describe)?).await.map_err(describe)?;
    Ok(Uint8Array::new(&buffer).to_vec())
}
