//! The `Code` attribute (JVMS 4.7.3) and the tables inside it.

use std::ops::Range;

use super::cursor::rows;
use super::{Attributes, ClassFile, Cursor, Member};

/// A view of a method's code.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecode: &'a [u8],
    file: &'a ClassFile,
    contents: &'a [u8],
    handlers: &'a [u8],
    attributes: Attributes<'a>,
}

/// A row of the exception table. It covers `start..end`; a `catch_type` of zero catches everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: u16,
    pub end: u16,
    pub handler: u16,
    pub catch_type: u16,
}

/// A row of `LocalVariableTable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    pub start: u16,
    pub length: u16,
    pub name: u16,
    pub descriptor: u16,
    pub slot: u16,
}

impl ClassFile {
    /// `None` for an abstract or native method.
    pub fn code(&self, method: &Member) -> Option<Code<'_>> {
        let contents = self.member_attribute(method, "Code")?;
        let mut cursor = Cursor::new(contents);
        let (max_stack, max_locals, length) = read_sizes(&mut cursor, self.narrow_code);
        let bytecode = cursor.take(length as usize);
        let handlers = cursor.table(8);
        let attributes = Attributes::new(self, cursor);
        Some(Code { max_stack, max_locals, bytecode, file: self, contents, handlers, attributes })
    }
}

/// Reads `max_stack`, `max_locals` and `code_length`, which were half as wide before version 45.3.
pub(super) fn read_sizes(cursor: &mut Cursor, narrow: bool) -> (u16, u16, u32) {
    if narrow {
        (cursor.u8().into(), cursor.u8().into(), cursor.u16().into())
    } else {
        (cursor.u16(), cursor.u16(), cursor.u32())
    }
}

impl<'a> Code<'a> {
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + Clone + use<'a> {
        rows(self.handlers).map(|[start, end, handler, catch_type]| Handler { start, end, handler, catch_type })
    }

    pub fn attributes(&self) -> Attributes<'a> {
        self.attributes
    }

    /// The contents of `StackMapTable`, which only the verifier decodes.
    pub fn stack_map(&self) -> Option<&'a [u8]> {
        self.attributes.get("StackMapTable")
    }

    /// Where the attribute's contents lie in [`ClassFile::bytes`].
    pub fn range(&self) -> Range<usize> {
        let start = self.contents.as_ptr().addr() - self.file.bytes.as_ptr().addr();
        start..start + self.contents.len()
    }

    /// The source line of the instruction at `bci`.
    pub fn line_of(&self, bci: usize) -> Option<u16> {
        let mut nearest: Option<[u16; 2]> = None;
        for [start, line] in self.rows_of("LineNumberTable") {
            if usize::from(start) == bci {
                return Some(line);
            }
            if usize::from(start) < bci && nearest.is_none_or(|[best, _]| start >= best) {
                nearest = Some([start, line]);
            }
        }
        nearest.map(|[_, line]| line)
    }

    pub fn local_variables(&self) -> impl Iterator<Item = LocalVariable> + use<'a> {
        let rows = self.rows_of("LocalVariableTable");
        rows.map(|[start, length, name, descriptor, slot]| LocalVariable { start, length, name, descriptor, slot })
    }

    /// The name of the variable in `slot` at `bci`. As in HotSpot, a scope includes the offset at which it ends.
    pub fn local_name(&self, slot: u16, bci: usize) -> Option<&'a [u8]> {
        let covers = |local: &LocalVariable| {
            let start = usize::from(local.start);
            local.slot == slot && (start..=start + usize::from(local.length)).contains(&bci)
        };
        self.local_variables().find(covers).map(|local| self.file.utf8(local.name))
    }

    /// The rows of every table called `name`: a compiler may split one over several attributes.
    fn rows_of<const N: usize>(&self, name: &'static str) -> impl Iterator<Item = [u16; N]> + use<'a, N> {
        self.attributes.named(name).flat_map(|contents| rows(Cursor::new(contents).table(2 * N)))
    }
}
