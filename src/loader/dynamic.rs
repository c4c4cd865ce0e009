//! Resolution that goes through `java.lang.invoke` (JVMS 5.4.3.5 and 5.4.3.6).

use crate::class::{ClassRef, MethodRef};
use crate::heap::Root;
use crate::ir::HandleCall;
use crate::throw::{Result, Throw};
use crate::vm::Vm;

impl Vm {
    /// A method type, method handle or dynamic constant; the last boxed if it is primitive.
    pub(super) async fn compute_constant(self, _class: ClassRef, _index: u16) -> Result<Option<Root>> {
        Err(Throw::fault("dynamic constants are not linked yet"))
    }

    /// Links the `invokedynamic` at `bci` of `caller`.
    pub(crate) async fn link_dynamic_call(
        self,
        _caller: MethodRef,
        _bci: u16,
        _index: u16,
    ) -> Result<(MethodRef, HandleCall)> {
        Err(Throw::fault("invokedynamic is not linked yet"))
    }

    /// Links a call of the signature-polymorphic `method`, with the descriptor of pool entry `index`.
    pub(crate) async fn link_handle_call(
        self,
        _class: ClassRef,
        _index: u16,
        _method: MethodRef,
    ) -> Result<(MethodRef, HandleCall)> {
        Err(Throw::fault("method handle calls are not linked yet"))
    }
}
