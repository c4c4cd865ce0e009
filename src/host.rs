//! All that lies outside the VM. The web host, the native tools and tests each implement [`Host`].

/// The VM's only way out. Every method returns at once: to wait, the VM returns a status from `run`.
pub trait Host {
    /// Nanoseconds on a clock that never goes back.
    fn monotonic_nanos(&self) -> u64;

    /// Nanoseconds since 1970-01-01T00:00Z.
    fn epoch_nanos(&self) -> i64;

    /// Fills `buffer` with bytes fit for cryptography.
    fn fill_random(&self, buffer: &mut [u8]);

    /// The stored bytes of a runtime chunk, or `None` if it must be downloaded first.
    fn runtime_chunk(&self, name: &str) -> Option<Vec<u8>>;

    /// Instantiates a generated module against the VM's memory and function table (imports `vm.memory` and
    /// `vm.table`), after growing the table to at least `table_size`. The module's own element segments fill its
    /// slots. `false` means that this host cannot, and the VM goes on interpreting.
    fn install_code(&self, _module: &[u8], _table_size: u32) -> bool {
        false
    }

    /// The present length of the function table, or `None` if this host cannot install code.
    fn code_table_size(&self) -> Option<u32> {
        None
    }
}
