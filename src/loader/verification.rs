//! Verification (JVMS 5.4.1).

use crate::class::ClassRef;
use crate::throw::Result;
use crate::vm::Vm;

impl Vm {
    /// Returns whether the class was checked, rather than trusted.
    pub(super) async fn verify(self, _class: ClassRef) -> Result<bool> {
        Ok(false)
    }
}
