//! Verification (JVMS 5.4.1).

use crate::class::ClassRef;
use crate::throw::Result;
use crate::vm::Vm;

impl Vm {
    pub(super) async fn verify(self, _class: ClassRef) -> Result<()> {
        Ok(())
    }
}
