//! The constant pool (JVMS 4.4), decoded from the file's bytes on each request.

use super::{ClassFile, Cursor};

/// JVMS table 4.4-B.
pub mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// The kinds of a method handle (JVMS table 5.4.3.5-A).
pub mod reference_kind {
    pub const GET_FIELD: u8 = 1;
    pub const GET_STATIC: u8 = 2;
    pub const PUT_FIELD: u8 = 3;
    pub const PUT_STATIC: u8 = 4;
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;
    pub const INVOKE_INTERFACE: u8 = 9;
}

/// An entry of the constant pool. Each `u16` is a pool index, but `bootstrap` indexes the bootstrap methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Index zero, the slot after a long or a double, or an index out of range.
    Unusable,
    /// Text, read with [`ClassFile::utf8`].
    Utf8,
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class {
        name: u16,
    },
    String {
        utf8: u16,
    },
    Field {
        class: u16,
        name_and_type: u16,
    },
    Method {
        class: u16,
        name_and_type: u16,
    },
    InterfaceMethod {
        class: u16,
        name_and_type: u16,
    },
    NameAndType {
        name: u16,
        descriptor: u16,
    },
    MethodHandle {
        kind: u8,
        reference: u16,
    },
    MethodType {
        descriptor: u16,
    },
    Dynamic {
        bootstrap: u16,
        name_and_type: u16,
    },
    InvokeDynamic {
        bootstrap: u16,
        name_and_type: u16,
    },
}

/// A symbolic reference to a field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    /// The pool index of the class that it names.
    pub class: u16,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

impl ClassFile {
    /// The `constant_pool_count`: one more than the last index.
    pub fn pool_len(&self) -> usize {
        self.constants.len()
    }

    /// The tag of the entry at `index` (JVMS table 4.4-B); zero if it is unusable.
    pub fn tag(&self, index: u16) -> u8 {
        self.pool().entry(index).0
    }

    #[inline]
    pub fn constant(&self, index: u16) -> Constant {
        self.pool().constant(index)
    }

    /// The modified UTF-8 text at `index`; empty if there is none.
    #[inline]
    pub fn utf8(&self, index: u16) -> &[u8] {
        self.pool().utf8(index)
    }

    /// The name in the class constant at `index`; empty if there is none.
    pub fn class_name(&self, index: u16) -> &[u8] {
        self.pool().class_name(index)
    }

    /// The name and descriptor in the name-and-type constant at `index`; both empty if there is none.
    pub fn name_and_type(&self, index: u16) -> (&[u8], &[u8]) {
        self.pool().name_and_type(index)
    }

    /// The field, method or interface method reference at `index`.
    pub fn member_ref(&self, index: u16) -> Option<MemberRef<'_>> {
        let (tag::FIELD | tag::METHOD | tag::INTERFACE_METHOD, mut entry) = self.pool().entry(index) else {
            return None;
        };
        let class = entry.u16();
        let (name, descriptor) = self.name_and_type(entry.u16());
        Some(MemberRef { class, name, descriptor })
    }

    #[inline]
    fn pool(&self) -> Pool<'_, '_> {
        Pool { bytes: &self.bytes, offsets: &self.constants }
    }
}

/// A file's bytes and where its constants are. The parser reads through this before there is a [`ClassFile`].
#[derive(Clone, Copy)]
pub(super) struct Pool<'a, 'o> {
    pub bytes: &'a [u8],
    pub offsets: &'o [u32],
}

impl<'a> Pool<'a, '_> {
    /// The tag at `index`, zero if unusable, and the bytes that follow it.
    #[inline]
    pub fn entry(self, index: u16) -> (u8, Cursor<'a>) {
        let offset = self.offsets.get(usize::from(index)).filter(|&&offset| offset != 0);
        let mut entry = Cursor::new(offset.and_then(|&offset| self.bytes.get(offset as usize..)).unwrap_or_default());
        (entry.u8(), entry)
    }

    pub fn constant(self, index: u16) -> Constant {
        let (tag, mut entry) = self.entry(index);
        match tag {
            tag::UTF8 => Constant::Utf8,
            tag::INTEGER => Constant::Integer(entry.u32() as i32),
            tag::FLOAT => Constant::Float(f32::from_bits(entry.u32())),
            tag::LONG => Constant::Long(entry.u64() as i64),
            tag::DOUBLE => Constant::Double(f64::from_bits(entry.u64())),
            tag::CLASS => Constant::Class { name: entry.u16() },
            tag::STRING => Constant::String { utf8: entry.u16() },
            tag::FIELD => Constant::Field { class: entry.u16(), name_and_type: entry.u16() },
            tag::METHOD => Constant::Method { class: entry.u16(), name_and_type: entry.u16() },
            tag::INTERFACE_METHOD => Constant::InterfaceMethod { class: entry.u16(), name_and_type: entry.u16() },
            tag::NAME_AND_TYPE => Constant::NameAndType { name: entry.u16(), descriptor: entry.u16() },
            tag::METHOD_HANDLE => Constant::MethodHandle { kind: entry.u8(), reference: entry.u16() },
            tag::METHOD_TYPE => Constant::MethodType { descriptor: entry.u16() },
            tag::DYNAMIC => Constant::Dynamic { bootstrap: entry.u16(), name_and_type: entry.u16() },
            tag::INVOKE_DYNAMIC => Constant::InvokeDynamic { bootstrap: entry.u16(), name_and_type: entry.u16() },
            _ => Constant::Unusable,
        }
    }

    #[inline]
    pub fn utf8(self, index: u16) -> &'a [u8] {
        match self.entry(index) {
            (tag::UTF8, mut entry) => entry.table(1),
            _ => &[],
        }
    }

    pub fn class_name(self, index: u16) -> &'a [u8] {
        match self.entry(index) {
            (tag::CLASS, mut entry) => self.utf8(entry.u16()),
            _ => &[],
        }
    }

    pub fn name_and_type(self, index: u16) -> (&'a [u8], &'a [u8]) {
        match self.entry(index) {
            (tag::NAME_AND_TYPE, mut entry) => (self.utf8(entry.u16()), self.utf8(entry.u16())),
            _ => (&[], &[]),
        }
    }
}
