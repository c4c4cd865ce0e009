//! Verification (JVMS 5.4.1): runs the verifier, and loads the classes that it asks for.

use crate::class::{Class, ClassRef, LoaderRef};
use crate::classfile::ClassFile;
use crate::events::LoadReason;
use crate::observe::Need;
use crate::throw::{Result, Throw};
use crate::verify::{LoadedClass, Verification, VerifyStop};
use crate::vm::Vm;

impl Vm {
    /// Returns whether the class was checked, rather than trusted.
    pub(super) async fn verify(self, class: ClassRef) -> Result<bool> {
        if self.trusts(class.loader) || class.is_magic_accessor {
            return Ok(false);
        }
        let mut verification = Verification::new(self.java);
        loop {
            let name = match verification.resume(class.get()) {
                Ok(()) => return Ok(true),
                Err(VerifyStop::Failed(error)) => return Err(Throw::new(error.java_class(), error.message())),
                Err(VerifyStop::NeedClass(name)) => name,
            };
            self.load_class_for(Need::Of(LoadReason::Verify, &class.name), class.loader, &name).await?;
        }
    }

    /// Whether a loader's classes are spared format checks and verification.
    pub(super) fn trusts(self, loader: LoaderRef) -> bool {
        loader.is_boot() || self.options.borrow().skip_verification
    }
}

impl LoadedClass for Class {
    fn file(&self) -> &ClassFile {
        self.file()
    }

    fn superclass(&self) -> Option<&dyn LoadedClass> {
        self.superclass.map(as_loaded)
    }

    fn interface(&self, position: usize) -> Option<&dyn LoadedClass> {
        self.interfaces.get(position).copied().map(as_loaded)
    }

    fn loader_id(&self) -> u32 {
        self.loader.id
    }

    fn find(&self, name: &[u8]) -> Option<&dyn LoadedClass> {
        self.loader.recorded_class(name).map(as_loaded)
    }

    fn host(&self) -> Option<&dyn LoadedClass> {
        self.anonymous_host.map(as_loaded)
    }
}

fn as_loaded<'a>(class: ClassRef) -> &'a dyn LoadedClass {
    class.get()
}
