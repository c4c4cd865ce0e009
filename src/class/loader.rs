//! What the VM keeps for a class loader.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::ClassRef;
use crate::heap::Obj;
use crate::mem::{Addr, Ptr};

/// Valid while the loader's object is reachable.
pub type LoaderRef = Ptr<Loader>;

pub struct Loader {
    /// Never reused. The bootstrap loader's is 0.
    pub id: u32,
    /// The `ClassLoader`, which the collector updates but does not keep alive. 0 for the bootstrap loader.
    pub object: Cell<Addr>,
    /// The ext or platform loader, whose classes belong to the JDK.
    is_platform: bool,
    /// Each class of which this is an initiating loader (JVMS 5.3).
    recorded: RefCell<HashTable<ClassRef>>,
    /// Hidden classes that live as long as this loader.
    pub strong_hidden: RefCell<Vec<ClassRef>>,
}

impl Loader {
    pub(crate) fn new(id: u32, object: Option<Obj>) -> Loader {
        let platform = ["sun/misc/Launcher$ExtClassLoader", "jdk/internal/loader/ClassLoaders$PlatformClassLoader"];
        Loader {
            id,
            object: Cell::new(object.map_or(0, Obj::address)),
            is_platform: object.is_some_and(|object| platform.iter().any(|name| object.class().is_library_class(name))),
            recorded: RefCell::default(),
            strong_hidden: RefCell::default(),
        }
    }

    pub fn is_boot(&self) -> bool {
        self.id == 0
    }

    /// The bootstrap, ext or platform loader.
    pub fn is_privileged(&self) -> bool {
        self.is_boot() || self.is_platform
    }

    pub fn object(&self) -> Option<Obj> {
        Obj::at(self.object.get())
    }

    /// The class that this loader has been recorded as loading under an internal name.
    pub fn recorded_class(&self, name: &[u8]) -> Option<ClassRef> {
        self.recorded.borrow().find(FxBuildHasher.hash_one(name), |class| *class.name == *name).copied()
    }

    pub(crate) fn record(&self, class: ClassRef) {
        let hash = |class: &ClassRef| FxBuildHasher.hash_one(&*class.name);
        self.recorded.borrow_mut().insert_unique(hash(&class), class, hash);
    }

    pub fn for_each_class(&self, visit: impl FnMut(ClassRef)) {
        self.recorded.borrow().iter().chain(self.strong_hidden.borrow().iter()).copied().for_each(visit);
    }
}
