//! Reads a class file's structure (JVMS 4.1).

use super::pool::tag;
use super::{ClassFile, Cursor, FormatError, FormatErrorKind, Member, ParseOptions, access};

pub(super) fn parse(bytes: Box<[u8]>, _options: &ParseOptions) -> Result<ClassFile, FormatError> {
    let mut input = Cursor::new(&bytes);
    let at = |input: &Cursor| (bytes.len() - input.rest().len()) as u32;
    let refuse = |message: &str| Err(FormatError::new(FormatErrorKind::ClassFormat, message.into(), 0));
    if input.u32() != 0xcafe_babe {
        return refuse("Incompatible magic value");
    }
    let (minor, major) = (input.u16(), input.u16());
    let mut constants = vec![0; usize::from(input.u16())].into_boxed_slice();
    let mut index = 1;
    while index < constants.len() {
        constants[index] = at(&input);
        let size = match input.u8() {
            tag::UTF8 => usize::from(input.u16()),
            tag::CLASS | tag::STRING | tag::METHOD_TYPE => 2,
            tag::METHOD_HANDLE => 3,
            tag::LONG | tag::DOUBLE => {
                index += 1;
                8
            }
            _ => 4,
        };
        input.take(size);
        index += 1;
    }
    let (access_flags, this_class, super_class) = (input.u16() & access::CLASS_FLAGS, input.u16(), input.u16());
    let interfaces = (0..input.u16()).map(|_| input.u16()).collect();
    let [fields, methods] = [(); 2].map(|()| {
        let members = (0..input.u16()).map(|_| {
            let member = Member {
                access_flags: input.u16(),
                name: input.u16(),
                descriptor: input.u16(),
                attributes: at(&input),
            };
            for _ in 0..input.u16() {
                input.u16();
                let length = input.u32();
                input.take(length as usize);
            }
            member
        });
        members.collect()
    });
    let attributes = at(&input);
    if input.overrun() {
        return refuse("Truncated class file");
    }
    let bootstrap_methods = Box::default();
    let mut file = ClassFile {
        minor,
        major,
        access_flags,
        this_class,
        super_class,
        interfaces,
        fields,
        methods,
        bytes,
        constants,
        bootstrap_methods,
        attributes,
    };
    let mut table = Cursor::new(file.attribute("BootstrapMethods").unwrap_or_default());
    let entries = (0..table.u16()).map(|_| {
        let offset = table.rest().as_ptr().addr().wrapping_sub(file.bytes.as_ptr().addr());
        table.u16();
        table.table(2);
        offset as u32
    });
    file.bootstrap_methods = entries.collect();
    Ok(file)
}
