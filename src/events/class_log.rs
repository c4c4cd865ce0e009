//! `-verbose:class` and its relatives, in each Java version's own format.

use super::{Details, Kind, Stamp, Subject};

/// Which events are also printed on standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClassLog {
    pub load: bool,
    pub unload: bool,
    /// The `-Xlog` format of Java 9 and later.
    pub unified: bool,
}

impl ClassLog {
    pub(super) fn prints(self, kind: Kind) -> bool {
        (self.load && kind == Kind::Load) || (self.unload && kind == Kind::Unload)
    }

    pub(super) fn line(self, subject: &Subject, stamp: &Stamp, details: &Details) -> Option<String> {
        if !self.prints(details.kind()) {
            return None;
        }
        let class = &subject.class;
        let seconds = stamp.time / 1000.0;
        // HotSpot prints the address of the class's metadata here; the id is our name for the same thing.
        let id = subject.class_id.unwrap_or(0);
        Some(match (details, self.unified) {
            (Details::Load { source, .. }, false) if class == "java.lang.Object" => {
                format!("[Opened {source}]\n[Loaded {class} from {source}]\n")
            }
            (Details::Load { source, .. }, false) => format!("[Loaded {class} from {source}]\n"),
            (Details::Load { source, .. }, true) => {
                format!("[{seconds:.3}s][info][class,load] {class} source: {source}\n")
            }
            (_, false) => format!("[Unloading class {class} {id:#018x}]\n"),
            (_, true) => format!("[{seconds:.3}s][info][class,unload] unloading class {class} {id:#018x}\n"),
        })
    }
}
