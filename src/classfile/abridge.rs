//! Blanks what only a class's unused methods need, and fills it in again. Offsets and indices never change.

use std::ops::Range;

use super::opcode::LDC;
use super::{Attributes, ClassFile, Code, Constant, Member};

/// An attribute's name and length, which precede its contents.
const ATTRIBUTE_HEADER_SIZE: usize = 6;

impl ClassFile {
    /// Zeroes the code of each method for whose index `keeps_code` is false, every stack map, and the constants that
    /// nothing else names. The class can no longer be verified.
    pub fn abridge(&mut self, keeps_code: impl Fn(usize) -> bool) {
        let mut survey = Survey { file: self, is_needed: vec![false; self.pool_len()], blanks: Vec::new() };
        [self.this_class, self.super_class].iter().chain(&self.interfaces).for_each(|&index| survey.need(index));
        survey.attributes(self.attributes());
        for member in self.fields.iter().chain(&self.methods) {
            survey.need(member.name);
            survey.need(member.descriptor);
            survey.attributes(self.member_attributes(member));
        }
        for (index, method) in self.methods.iter().enumerate() {
            match self.code(method) {
                Some(code) if keeps_code(index) => survey.code(&code),
                Some(code) => survey.blanks.push(code.range()),
                None => {}
            }
        }
        let Survey { is_needed, mut blanks, .. } = survey;
        // The last constant stays, as no other marks its end.
        let mut end = None;
        for (offset, is_needed) in self.constants.iter_mut().zip(is_needed).rev().filter(|(offset, _)| **offset != 0) {
            if let (Some(end), false) = (end.replace(*offset as usize), is_needed) {
                blanks.push(std::mem::take(offset) as usize..end);
            }
        }
        blanks.into_iter().for_each(|range| self.bytes[range].fill(0));
    }

    /// Whether [`abridge`](Self::abridge) took this method's code.
    pub fn lacks_code(&self, method: &Member) -> bool {
        self.code(method).is_some_and(|code| code.bytecode.is_empty())
    }

    /// Undoes [`abridge`](Self::abridge) from the file that this one was. `false` if `whole` is another.
    pub fn complete(&mut self, whole: &ClassFile) -> bool {
        let is_same = self.bytes.len() == whole.bytes.len() && self.pool_len() == whole.pool_len();
        if is_same {
            self.bytes.copy_from_slice(&whole.bytes);
            self.constants.copy_from_slice(&whole.constants);
        }
        is_same
    }
}

struct Survey<'a> {
    file: &'a ClassFile,
    is_needed: Vec<bool>,
    blanks: Vec<Range<usize>>,
}

impl Survey<'_> {
    fn need(&mut self, index: u16) {
        if self.is_needed.get_mut(usize::from(index)).is_none_or(|is_needed| std::mem::replace(is_needed, true)) {
            return;
        }
        let parts = match self.file.constant(index) {
            Constant::Class { name: only }
            | Constant::String { utf8: only }
            | Constant::MethodType { descriptor: only }
            | Constant::MethodHandle { reference: only, .. } => vec![only],
            Constant::Field { class, name_and_type }
            | Constant::Method { class, name_and_type }
            | Constant::InterfaceMethod { class, name_and_type } => vec![class, name_and_type],
            Constant::NameAndType { name, descriptor } => vec![name, descriptor],
            Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
                let method = self.file.bootstrap_method(bootstrap).into_iter();
                method.flat_map(|(handle, arguments)| arguments.chain([handle])).chain([name_and_type]).collect()
            }
            _ => return,
        };
        parts.into_iter().for_each(|part| self.need(part));
    }

    /// Takes any two bytes for an index. That keeps a few constants too many, and needs no knowledge of formats.
    fn need_any_in(&mut self, bytes: &[u8]) {
        bytes.array_windows().for_each(|&pair| self.need(u16::from_be_bytes(pair)));
    }

    fn attributes(&mut self, attributes: Attributes) {
        for (name, contents) in attributes {
            let start = contents.as_ptr().addr() - self.file.bytes.as_ptr().addr();
            self.need_any_in(&self.file.bytes[start - ATTRIBUTE_HEADER_SIZE..][..2]);
            match name {
                b"Code" | b"BootstrapMethods" | b"LineNumberTable" => {}
                b"StackMapTable" | b"LocalVariableTypeTable" => self.blanks.push(start..start + contents.len()),
                _ => self.need_any_in(contents),
            }
        }
    }

    fn code(&mut self, code: &Code) {
        self.need_any_in(code.bytecode);
        code.bytecode
            .array_windows()
            .filter(|[opcode, _]| *opcode == LDC)
            .for_each(|&[_, index]| self.need(index.into()));
        code.handlers().for_each(|handler| self.need(handler.catch_type));
        self.attributes(code.attributes());
    }
}
