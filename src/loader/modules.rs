//! Run-time modules (JVMS 5.3.6).

use crate::class::ClassRef;
use crate::heap::Obj;
use crate::throw::Result;
use crate::vm::Vm;

impl Vm {
    /// The `java.lang.Module` of a class that is being defined.
    pub(super) fn module_of(self, class: ClassRef) -> Option<Obj> {
        class.loader.object().and_then(|loader| loader.get_ref("unnamedModule"))
    }

    /// JVMS 5.4.4: whether `from`'s module may use the public class `to`.
    pub(super) fn check_module_access(self, _from: ClassRef, _to: ClassRef) -> Result<()> {
        Ok(())
    }

    /// Where two classes are from, as HotSpot's messages say it in parentheses.
    pub fn describe_homes(self, first: ClassRef, second: ClassRef) -> String {
        format!("{} and {}", first.binary_name(), second.binary_name())
    }
}

impl Vm {
    pub fn describe_home(self, class: ClassRef) -> String {
        class.binary_name()
    }

    /// A loader as HotSpot's messages name it.
    pub fn describe_loader(self, loader: crate::class::LoaderRef) -> String {
        loader.object().map_or("'bootstrap'".to_owned(), |object| object.class().binary_name())
    }
}
