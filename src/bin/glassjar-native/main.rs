//! Runs the VM natively, without the JIT, for debuggers and profilers: `glassjar-native RUNTIME_DIR [java options] ...`.
//! The class paths and the jar are copied into the guest under their own absolute names. With `EVENTS` set to
//! `user`, `classes` or `all`, loader events go to standard error.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use glassjar::events::{Record, Stream};
use glassjar::host::Host;
use glassjar::options::{Launch, Options};
use glassjar::{Jvm, Status};

struct NativeHost {
    /// As in a browser, a chunk is here only after the VM has stopped to ask for it.
    chunks: RefCell<HashMap<String, Vec<u8>>>,
    start: Instant,
}

impl Host for NativeHost {
    fn monotonic_nanos(&self) -> u64 {
        self.start.elapsed().as_nanos() as u64
    }

    fn epoch_nanos(&self) -> i64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64)
    }

    fn fill_random(&self, buffer: &mut [u8]) {
        std::io::Read::read_exact(&mut std::fs::File::open("/dev/urandom").expect("entropy"), buffer).expect("entropy");
    }

    fn runtime_chunk(&self, name: &str) -> Option<Vec<u8>> {
        self.chunks.borrow().get(name).map(|stored| glassjar::files::runtime::unseal(stored))
    }
}

fn copy_in(jvm: &Jvm, path: &Path) {
    if let Ok(entries) = std::fs::read_dir(path) {
        entries.flatten().for_each(|entry| copy_in(jvm, &entry.path()));
    } else if let Ok(bytes) = std::fs::read(path) {
        jvm.files().write_file(&path.to_string_lossy(), &bytes).expect("room for the class path");
    }
}

fn print_records(jvm: &Jvm) -> std::io::Result<()> {
    for record in jvm.events().take() {
        match record {
            Record::Console(output) if output.stream == Stream::Stdout => std::io::stdout().write_all(&output.bytes)?,
            Record::Console(output) => std::io::stderr().write_all(&output.bytes)?,
            Record::Event(event) => eprintln!("{}", serde_json::to_string(&event)?),
        }
    }
    std::io::stdout().flush()
}

fn forward_stdin(jvm: &Jvm) -> std::io::Result<()> {
    let mut buffer = [0; 8192];
    match std::io::Read::read(&mut std::io::stdin(), &mut buffer)? {
        0 => jvm.close_stdin(),
        count => jvm.write_stdin(&buffer[..count]),
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (runtime, arguments) =
        arguments.split_first().ok_or("usage: glassjar-native RUNTIME_DIR [java options] ...")?;
    let manifest = std::fs::read(Path::new(runtime).join("manifest.bin"))?;
    let host = Rc::new(NativeHost { chunks: RefCell::default(), start: Instant::now() });
    let jvm = Jvm::new(host.clone(), &manifest).map_err(|error| format!("{error:?}"))?;
    let options = Options::parse(jvm.java(), arguments).map_err(|error| error.0)?;
    options.class_path.iter().flat_map(|path| path.split(':')).for_each(|entry| copy_in(&jvm, Path::new(entry)));
    options.boot_prepend.iter().chain(&options.boot_append).for_each(|entry| copy_in(&jvm, Path::new(entry)));
    if let Launch::Jar(jar) = &options.launch {
        copy_in(&jvm, Path::new(jar));
    }
    if let Ok(detail) = std::env::var("EVENTS") {
        jvm.events().set_detail(serde_json::from_value(detail.into())?);
    }
    jvm.launch(options);
    loop {
        let status = jvm.run(100.0);
        print_records(&jvm)?;
        match status {
            Status::Running | Status::Paused => {}
            Status::Idle { reading_stdin: true, .. } => forward_stdin(&jvm)?,
            Status::Idle { wake_in_ms, .. } => {
                std::thread::sleep(Duration::from_secs_f64(wake_in_ms.unwrap_or(1.0) / 1e3))
            }
            Status::Exited(code) => std::process::exit(code),
            Status::NeedChunk(name) => {
                let bytes =
                    std::fs::read(Path::new(runtime).join(&name)).map_err(|error| format!("{name}: {error}"))?;
                host.chunks.borrow_mut().insert(name, bytes);
            }
            Status::Deadlock(report) | Status::Fault(report) => {
                eprintln!("{report}");
                std::process::exit(70);
            }
        }
    }
}
