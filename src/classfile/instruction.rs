//! Decodes one instruction, folding its short and wide forms into the plain one.

use super::Cursor;
use super::opcode::{self, Operands, Switch};

/// An instruction that lies wholly inside its method's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    pub bci: usize,
    pub length: usize,
    /// `iload` stands for `iload_0` and `wide iload` too, and likewise for the other loads and stores.
    pub opcode: u8,
    /// The local variable, pool index, immediate value, array type or branch offset; zero if there is none.
    pub operand: i32,
    /// The increment, the number of dimensions, or the last two bytes of `invokeinterface` and `invokedynamic`.
    pub extra: i32,
}

impl Instruction {
    /// `None` at the end of the code, or if the instruction at `bci` is malformed.
    #[inline]
    pub fn decode(code: &[u8], bci: usize) -> Option<Self> {
        let length = opcode::length(code, bci)?;
        let mut bytes = Cursor::new(&code[bci..]);
        let mut opcode = bytes.u8();
        let signed_byte = |bytes: &mut Cursor| i32::from(bytes.u8() as i8);
        let signed_short = |bytes: &mut Cursor| i32::from(bytes.u16() as i16);
        let (operand, extra) = match opcode::operands(opcode)? {
            Operands::None => {
                let (plain, first) = match opcode {
                    opcode::ILOAD_0..=opcode::ALOAD_3 => (opcode::ILOAD, opcode::ILOAD_0),
                    opcode::ISTORE_0..=opcode::ASTORE_3 => (opcode::ISTORE, opcode::ISTORE_0),
                    _ => (opcode, opcode),
                };
                let form = opcode - first;
                opcode = plain + form / 4;
                (i32::from(form % 4), 0)
            }
            Operands::Switch => (0, 0),
            Operands::Byte => (signed_byte(&mut bytes), 0),
            Operands::Short | Operands::Branch => (signed_short(&mut bytes), 0),
            Operands::ByteConstant | Operands::ArrayType | Operands::Local => (bytes.u8().into(), 0),
            Operands::Constant => (bytes.u16().into(), 0),
            Operands::Call => (bytes.u16().into(), bytes.u16().into()),
            Operands::MultiArray => (bytes.u16().into(), bytes.u8().into()),
            Operands::Increment => (bytes.u8().into(), signed_byte(&mut bytes)),
            Operands::WideBranch => (bytes.u32() as i32, 0),
            Operands::Wide => {
                opcode = bytes.u8();
                (bytes.u16().into(), if opcode == opcode::IINC { signed_short(&mut bytes) } else { 0 })
            }
        };
        Some(Self { bci, length, opcode, operand, extra })
    }

    /// The instructions of `code`, up to the first malformed one.
    pub fn all(code: &[u8]) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Self::decode(code, 0), |previous| Self::decode(code, previous.end()))
    }

    /// The offset of the next instruction.
    #[inline]
    pub fn end(&self) -> usize {
        self.bci + self.length
    }

    /// The operand as an index into the constant pool or the local variables.
    #[inline]
    pub fn index(&self) -> u16 {
        self.operand as u16
    }

    /// Where a branch by `offset` leads. That may be outside the code.
    #[inline]
    pub fn target(&self, offset: i32) -> i64 {
        self.bci as i64 + i64::from(offset)
    }

    pub fn switch<'a>(&self, code: &'a [u8]) -> Option<Switch<'a>> {
        Switch::decode(code, self.bci)
    }

    /// The descriptor of the array that a `newarray` makes; `None` if its operand names no type.
    pub fn primitive_array(&self) -> Option<&'static [u8]> {
        const ARRAYS: [&[u8]; 8] = [b"[Z", b"[C", b"[F", b"[D", b"[B", b"[S", b"[I", b"[J"];
        ARRAYS.get(usize::from(self.index()).checked_sub(4)?).copied()
    }
}
