//! Big-endian reads that never panic.

/// Reads from the front of a slice. Past the end it yields zeros and empty slices, and remembers that it did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
    overrun: bool,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, overrun: false }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Whether any read so far went past the end.
    #[inline]
    pub fn overrun(&self) -> bool {
        self.overrun
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or_else(|| {
            self.overrun = true;
            (&[], &[])
        });
        self.rest = rest;
        taken
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap_or([0; N])
    }

    #[inline]
    pub fn u8(&mut self) -> u8 {
        self.array::<1>()[0]
    }

    #[inline]
    pub fn u16(&mut self) -> u16 {
        u16::from_be_bytes(self.array())
    }

    #[inline]
    pub fn u32(&mut self) -> u32 {
        u32::from_be_bytes(self.array())
    }

    #[inline]
    pub fn u64(&mut self) -> u64 {
        u64::from_be_bytes(self.array())
    }

    /// Takes a two-byte count and that many rows of `size` bytes.
    #[inline]
    pub fn table(&mut self, size: usize) -> &'a [u8] {
        let count = usize::from(self.u16());
        self.take(count * size)
    }
}

/// Reads a table whose rows are `N` two-byte values each.
pub(crate) fn rows<const N: usize>(table: &[u8]) -> impl ExactSizeIterator<Item = [u16; N]> + Clone {
    table.chunks_exact(2 * N).map(|row| std::array::from_fn(|i| u16::from_be_bytes([row[2 * i], row[2 * i + 1]])))
}
