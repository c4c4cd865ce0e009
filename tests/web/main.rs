//! Runs real class files in a headless browser, through the Rust facade. `make test-wasm` compiles them first.
#![cfg(target_arch = "wasm32")]

#[path = "../../examples/rust-test/tests/fetch/mod.rs"]
mod fetch;

use std::time::Duration;

use fetch::fetch;
use glassjar::embed::{Outcome, Program, Run};
use glassjar::events::{Detail, Details, Kind};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

async fn run(java: u32, mut program: Program) -> Run {
    for class in ["Lazy", "Used", "Unused"] {
        program =
            program.file(format!("{class}.class"), fetch(&format!("/build/tests/web/{class}.class")).await.unwrap());
    }
    program.run(async |name| fetch(&format!("/build/runtime/{java}/{name}")).await).await.unwrap()
}

#[wasm_bindgen_test]
async fn prints_what_hotspot_prints() {
    for java in [8, 25] {
        let run = run(java, Program::new(["Lazy"]).stdin("世界\n")).await;
        assert_eq!(run.stdout, "before 世界\n42\n");
        let trace =
            "Exception in thread \"main\" java.lang.IllegalStateException: the end\n\tat Lazy.main(Lazy.java:10)\n";
        assert_eq!(run.stderr, trace);
        assert_eq!(run.outcome, Outcome::Exited(1));
        assert_eq!(run.events, []);
    }
}

#[wasm_bindgen_test]
async fn shows_delegation_and_each_phase() {
    let run = run(8, Program::new(["Lazy"]).events(Detail::User)).await;
    let used: Vec<_> = run.events.iter().filter(|event| event.subject.class == "Used").collect();
    let steps = used.iter().map(|event| (event.details.kind(), event.subject.loader.as_str()));
    assert_eq!(
        steps.filter(|(kind, _)| !matches!(kind, Kind::Resolve | Kind::Use)).collect::<Vec<_>>(),
        [
            (Kind::Request, "app"),
            (Kind::Request, "ext"),
            (Kind::Request, "bootstrap"),
            (Kind::Miss, "bootstrap"),
            (Kind::Miss, "ext"),
            (Kind::Load, "app"),
            (Kind::Verify, "app"),
            (Kind::Prepare, "app"),
            (Kind::Initialize, "app"),
            (Kind::Initialized, "app"),
        ]
    );
    let values = used.iter().filter_map(|event| match &event.details {
        Details::Prepare { statics } | Details::Initialized { statics } => Some(statics[0].value.as_str()),
        _ => None,
    });
    assert_eq!(values.collect::<Vec<_>>(), ["0", "42"]);
    assert!(run.events.iter().all(|event| event.subject.class != "Unused"));
}

#[wasm_bindgen_test]
async fn a_time_out_keeps_the_output() {
    let run = run(8, Program::new(["Lazy", "for ever"]).timeout(Duration::from_secs(3600))).await;
    assert_eq!((run.outcome, run.stdout.as_str()), (Outcome::Timeout, "before null\n42\n"));
}
