mod fetch;

use glassjar::embed::{Outcome, Program};
use glassjar::events::{Detail, Kind};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

#[wasm_bindgen_test]
async fn greets() {
    let run = Program::new(["Greeter", "Rust"])
        .file("Greeter.class", include_bytes!(concat!(env!("OUT_DIR"), "/Greeter.class")))
        .events(Detail::User)
        .run(async |name| fetch::fetch(&format!("/runtime/25/{name}")).await)
        .await
        .unwrap();

    assert_eq!(run.outcome, Outcome::Exited(0));
    assert_eq!(run.stdout, "Hello, Rust\n");
    let load = run.events.iter().find(|event| event.details.kind() == Kind::Load).unwrap();
    assert_eq!((load.subject.class.as_str(), load.subject.loader.as_str()), ("Greeter", "app"));
}
