//! Starts the class library, and launches the program.

use crate::thread::Status;
use crate::throw::Result;
use crate::vm::Vm;

/// The body of the main thread.
pub(crate) async fn main_thread(vm: Vm) -> Result<u64> {
    vm.load_core_classes().await?;
    vm.initialized_class("java/lang/String").await?;
    vm.stop_with(Status::Exited(0));
    Ok(0)
}
