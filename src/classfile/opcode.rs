//! The instruction set (JVMS chapter 6): one table gives each opcode its constant, mnemonic and operands.

use super::Cursor;

/// What follows an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    None,
    Byte,
    Short,
    /// A one-byte pool index.
    ByteConstant,
    /// A two-byte pool index.
    Constant,
    /// A two-byte pool index and two more bytes.
    Call,
    /// A two-byte pool index and a number of dimensions.
    MultiArray,
    ArrayType,
    Local,
    Increment,
    Branch,
    WideBranch,
    Switch,
    Wide,
}

macro_rules! opcodes {
    (@operands) => { Operands::None };
    (@operands $operands:ident) => { Operands::$operands };
    ($($value:literal $name:ident $(($operands:ident))?,)*) => {
        $(pub const $name: u8 = $value;)*
        const NAMES: &str = concat!($(stringify!($name), " ",)*);
        const OPERANDS: &[Operands] = &[$(opcodes!(@operands $($operands)?),)*];
    };
}

opcodes! {
    0 NOP, 1 ACONST_NULL, 2 ICONST_M1, 3 ICONST_0, 4 ICONST_1, 5 ICONST_2, 6 ICONST_3, 7 ICONST_4, 8 ICONST_5,
    9 LCONST_0, 10 LCONST_1, 11 FCONST_0, 12 FCONST_1, 13 FCONST_2, 14 DCONST_0, 15 DCONST_1, 16 BIPUSH(Byte),
    17 SIPUSH(Short), 18 LDC(ByteConstant), 19 LDC_W(Constant), 20 LDC2_W(Constant), 21 ILOAD(Local),
    22 LLOAD(Local), 23 FLOAD(Local), 24 DLOAD(Local), 25 ALOAD(Local), 26 ILOAD_0, 27 ILOAD_1, 28 ILOAD_2,
    29 ILOAD_3, 30 LLOAD_0, 31 LLOAD_1, 32 LLOAD_2, 33 LLOAD_3, 34 FLOAD_0, 35 FLOAD_1, 36 FLOAD_2, 37 FLOAD_3,
    38 DLOAD_0, 39 DLOAD_1, 40 DLOAD_2, 41 DLOAD_3, 42 ALOAD_0, 43 ALOAD_1, 44 ALOAD_2, 45 ALOAD_3, 46 IALOAD,
    47 LALOAD, 48 FALOAD, 49 DALOAD, 50 AALOAD, 51 BALOAD, 52 CALOAD, 53 SALOAD, 54 ISTORE(Local), 55 LSTORE(Local),
    56 FSTORE(Local), 57 DSTORE(Local), 58 ASTORE(Local), 59 ISTORE_0, 60 ISTORE_1, 61 ISTORE_2, 62 ISTORE_3,
    63 LSTORE_0, 64 LSTORE_1, 65 LSTORE_2, 66 LSTORE_3, 67 FSTORE_0, 68 FSTORE_1, 69 FSTORE_2, 70 FSTORE_3,
    71 DSTORE_0, 72 DSTORE_1, 73 DSTORE_2, 74 DSTORE_3, 75 ASTORE_0, 76 ASTORE_1, 77 ASTORE_2, 78 ASTORE_3,
    79 IASTORE, 80 LASTORE, 81 FASTORE, 82 DASTORE, 83 AASTORE, 84 BASTORE, 85 CASTORE, 86 SASTORE, 87 POP, 88 POP2,
    89 DUP, 90 DUP_X1, 91 DUP_X2, 92 DUP2, 93 DUP2_X1, 94 DUP2_X2, 95 SWAP, 96 IADD, 97 LADD, 98 FADD, 99 DADD,
    100 ISUB, 101 LSUB, 102 FSUB, 103 DSUB, 104 IMUL, 105 LMUL, 106 FMUL, 107 DMUL, 108 IDIV, 109 LDIV, 110 FDIV,
    111 DDIV, 112 IREM, 113 LREM, 114 FREM, 115 DREM, 116 INEG, 117 LNEG, 118 FNEG, 119 DNEG, 120 ISHL, 121 LSHL,
    122 ISHR, 123 LSHR, 124 IUSHR, 125 LUSHR, 126 IAND, 127 LAND, 128 IOR, 129 LOR, 130 IXOR, 131 LXOR,
    132 IINC(Increment), 133 I2L, 134 I2F, 135 I2D, 136 L2I, 137 L2F, 138 L2D, 139 F2I, 140 F2L, 141 F2D, 142 D2I,
    143 D2L, 144 D2F, 145 I2B, 146 I2C, 147 I2S, 148 LCMP, 149 FCMPL, 150 FCMPG, 151 DCMPL, 152 DCMPG,
    153 IFEQ(Branch), 154 IFNE(Branch), 155 IFLT(Branch), 156 IFGE(Branch), 157 IFGT(Branch), 158 IFLE(Branch),
    159 IF_ICMPEQ(Branch), 160 IF_ICMPNE(Branch), 161 IF_ICMPLT(Branch), 162 IF_ICMPGE(Branch),
    163 IF_ICMPGT(Branch), 164 IF_ICMPLE(Branch), 165 IF_ACMPEQ(Branch), 166 IF_ACMPNE(Branch), 167 GOTO(Branch),
    168 JSR(Branch), 169 RET(Local), 170 TABLESWITCH(Switch), 171 LOOKUPSWITCH(Switch), 172 IRETURN, 173 LRETURN,
    174 FRETURN, 175 DRETURN, 176 ARETURN, 177 RETURN, 178 GETSTATIC(Constant), 179 PUTSTATIC(Constant),
    180 GETFIELD(Constant), 181 PUTFIELD(Constant), 182 INVOKEVIRTUAL(Constant), 183 INVOKESPECIAL(Constant),
    184 INVOKESTATIC(Constant), 185 INVOKEINTERFACE(Call), 186 INVOKEDYNAMIC(Call), 187 NEW(Constant),
    188 NEWARRAY(ArrayType), 189 ANEWARRAY(Constant), 190 ARRAYLENGTH, 191 ATHROW, 192 CHECKCAST(Constant),
    193 INSTANCEOF(Constant), 194 MONITORENTER, 195 MONITOREXIT, 196 WIDE(Wide), 197 MULTIANEWARRAY(MultiArray),
    198 IFNULL(Branch), 199 IFNONNULL(Branch), 200 GOTO_W(WideBranch), 201 JSR_W(WideBranch),
}

/// The opcode's name in the JVMS, such as `iload_0`.
pub fn mnemonic(opcode: u8) -> Option<String> {
    NAMES.split_terminator(' ').nth(usize::from(opcode)).map(str::to_ascii_lowercase)
}

/// `None` for a byte that is no opcode.
#[inline]
pub fn operands(opcode: u8) -> Option<Operands> {
    OPERANDS.get(usize::from(opcode)).copied()
}

/// The length of the instruction at `bci`; `None` if it is malformed or runs past the end of the code.
#[inline]
pub fn length(code: &[u8], bci: usize) -> Option<usize> {
    let length = match operands(*code.get(bci)?)? {
        Operands::None => 1,
        Operands::Byte | Operands::ByteConstant | Operands::ArrayType | Operands::Local => 2,
        Operands::Short | Operands::Constant | Operands::Increment | Operands::Branch => 3,
        Operands::MultiArray => 4,
        Operands::Call | Operands::WideBranch => 5,
        Operands::Switch => Switch::decode(code, bci)?.length,
        Operands::Wide => match operands(*code.get(bci + 1)?)? {
            Operands::Local => 4,
            Operands::Increment => 6,
            _ => return None,
        },
    };
    (bci + length <= code.len()).then_some(length)
}

/// A `tableswitch` or a `lookupswitch`. Its offsets are relative to the instruction.
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub default: i32,
    /// The first key of a `tableswitch`; `None` for a `lookupswitch`.
    pub low: Option<i32>,
    /// The bytes that align the operands.
    pub padding: &'a [u8],
    cases: &'a [u8],
    length: usize,
}

impl<'a> Switch<'a> {
    /// `None` if the instruction at `bci` is no switch, has a negative number of cases or is cut short.
    pub fn decode(code: &'a [u8], bci: usize) -> Option<Self> {
        let mut cursor = Cursor::new(code.get(bci..)?);
        let opcode = cursor.u8();
        let padding = cursor.take(3 - bci % 4);
        let (default, first) = (cursor.u32() as i32, cursor.u32() as i32);
        let (low, size) = match opcode {
            TABLESWITCH => {
                let last_case = i64::from(cursor.u32() as i32) - i64::from(first);
                (Some(first), 4 * (u64::try_from(last_case).ok()? + 1))
            }
            LOOKUPSWITCH => (None, 8 * u64::try_from(first).ok()?),
            _ => return None,
        };
        let cases = cursor.take(usize::try_from(size).ok()?);
        let length = code.len() - bci - cursor.rest().len();
        (!cursor.overrun()).then_some(Self { default, low, padding, cases, length })
    }

    /// Each key with its offset, in the order of the file.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (i32, i32)> + Clone + use<'a> {
        let low = self.low;
        self.cases.chunks_exact(if low.is_some() { 4 } else { 8 }).enumerate().map(move |(position, case)| {
            let mut case = Cursor::new(case);
            let key = low.map_or_else(|| case.u32() as i32, |low| low + position as i32);
            (key, case.u32() as i32)
        })
    }
}
