//! Bytecode and constants as text, in the manner of `javap -c`.

use super::mutf8::to_string_lossy as text;
use super::opcode::{self, Operands};
use super::{ClassFile, Code, Constant, Instruction};

/// One instruction as text, such as `invokevirtual #7 java/lang/String.length:()I`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub bci: usize,
    pub text: String,
}

impl ClassFile {
    /// A line for each instruction. Malformed code ends in a line that says so.
    pub fn disassemble(&self, code: &Code) -> Vec<Line> {
        let (mut lines, mut bci) = (Vec::new(), 0);
        for instruction in Instruction::all(code.bytecode) {
            lines.push(Line { bci, text: self.instruction_text(code.bytecode, &instruction) });
            bci = instruction.end();
        }
        if let Some(byte) = code.bytecode.get(bci) {
            lines.push(Line { bci, text: format!("<malformed instruction 0x{byte:02x}>") });
        }
        lines
    }

    fn instruction_text(&self, code: &[u8], instruction: &Instruction) -> String {
        let &Instruction { bci, operand, extra, .. } = instruction;
        let is_wide = code[bci] == opcode::WIDE;
        let written = if is_wide { instruction.opcode } else { code[bci] };
        let constant = || format!(" #{operand} {}", self.constant_text(instruction.index()));
        let operands = match opcode::operands(written) {
            None | Some(Operands::None | Operands::Wide) => String::new(),
            Some(Operands::Byte | Operands::Short | Operands::Local) => format!(" {operand}"),
            Some(Operands::Increment) => format!(" {operand}, {extra}"),
            Some(Operands::ByteConstant | Operands::Constant | Operands::Call) => constant(),
            Some(Operands::MultiArray) => format!("{}, {extra}", constant()),
            Some(Operands::ArrayType) => format!(" {}", text(instruction.primitive_array().unwrap_or(b"?"))),
            Some(Operands::Branch | Operands::WideBranch) => format!(" {}", instruction.target(operand)),
            Some(Operands::Switch) => instruction.switch(code).map_or_else(String::new, |switch| {
                let cases = switch.cases().map(|(key, offset)| format!("{key}: {}, ", instruction.target(offset)));
                format!(" {{ {}default: {} }}", cases.collect::<String>(), instruction.target(switch.default))
            }),
        };
        let prefix = if is_wide { "wide " } else { "" };
        format!("{prefix}{}{operands}", opcode::mnemonic(written).unwrap_or_default())
    }

    /// The constant at `index`, with the entries that it refers to spelled out; empty if it is unusable.
    pub fn constant_text(&self, index: u16) -> String {
        let member = |name_and_type| {
            let (name, descriptor) = self.name_and_type(name_and_type);
            format!("{}:{}", text(name), text(descriptor))
        };
        let reference = |index| {
            let reference = self.member_ref(index)?;
            let class = text(self.class_name(reference.class));
            Some(format!("{class}.{}:{}", text(reference.name), text(reference.descriptor)))
        };
        match self.constant(index) {
            Constant::Unusable => String::new(),
            Constant::Utf8 => text(self.utf8(index)).into(),
            Constant::Integer(value) => value.to_string(),
            Constant::Float(value) => format!("{value:?}f"),
            Constant::Long(value) => format!("{value}L"),
            Constant::Double(value) => format!("{value:?}d"),
            Constant::Class { name: utf8 } | Constant::MethodType { descriptor: utf8 } => text(self.utf8(utf8)).into(),
            Constant::String { utf8 } => format!("{:?}", text(self.utf8(utf8))),
            Constant::Field { .. } | Constant::Method { .. } | Constant::InterfaceMethod { .. } => {
                reference(index).unwrap_or_default()
            }
            Constant::NameAndType { .. } => member(index),
            Constant::MethodHandle { kind, reference: target } => {
                let kind = HANDLE_KINDS.split(' ').nth(usize::from(kind)).unwrap_or("?");
                format!("REF_{kind} {}", reference(target).unwrap_or_default())
            }
            Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
                format!("#{bootstrap}:{}", member(name_and_type))
            }
        }
    }
}

const HANDLE_KINDS: &str =
    "? getField getStatic putField putStatic invokeVirtual invokeStatic invokeSpecial newInvokeSpecial invokeInterface";
