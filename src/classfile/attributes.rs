//! Attributes (JVMS 4.7), found and decoded on request.

use super::cursor::rows;
use super::{ClassFile, Cursor, Member, access};

/// An attribute table. Iterating yields each attribute's name and contents.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    file: &'a ClassFile,
    cursor: Cursor<'a>,
    left: u16,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(file: &'a ClassFile, mut cursor: Cursor<'a>) -> Self {
        Self { file, left: cursor.u16(), cursor }
    }

    /// The contents of the first attribute called `name`.
    pub fn get(self, name: &str) -> Option<&'a [u8]> {
        self.named(name).next()
    }

    /// The text of the `Signature` attribute: the generic type of a class, member or record component.
    pub fn signature(self) -> Option<&'a [u8]> {
        (self.file.major >= 49).then(|| self.text("Signature")).flatten()
    }

    pub(super) fn named(self, wanted: &str) -> impl Iterator<Item = &'a [u8]> {
        self.filter(move |(name, _)| *name == wanted.as_bytes()).map(|(_, contents)| contents)
    }

    fn index(self, name: &str) -> Option<u16> {
        self.get(name).map(|contents| Cursor::new(contents).u16())
    }

    fn text(self, name: &str) -> Option<&'a [u8]> {
        self.index(name).map(|index| self.file.utf8(index))
    }

    /// The bytes after the table.
    fn end(mut self) -> Cursor<'a> {
        while self.next().is_some() {}
        self.cursor
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let name = self.file.utf8(self.cursor.u16());
        let length = self.cursor.u32() as usize;
        Some((name, self.cursor.take(length)))
    }
}

/// A list of constant pool indices.
#[derive(Clone, Debug, Default)]
pub struct Indices<'a>(&'a [u8]);

impl<'a> Indices<'a> {
    fn counted(bytes: &'a [u8]) -> Self {
        Self(Cursor::new(bytes).table(2))
    }
}

impl Iterator for Indices<'_> {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        let (index, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u16::from_be_bytes(*index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() / 2, Some(self.0.len() / 2))
    }
}

impl ExactSizeIterator for Indices<'_> {}

/// A row of `InnerClasses`. `outer` is zero for a local class, and `name` for an anonymous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    pub inner: u16,
    pub outer: u16,
    pub name: u16,
    pub access_flags: u16,
}

/// Where a local or anonymous class is declared. `name_and_type` is zero outside any method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnclosingMethod {
    pub class: u16,
    pub name_and_type: u16,
}

/// A row of `MethodParameters`. As in HotSpot, `name` is not checked until reflection asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodParameter {
    pub name: u16,
    pub access_flags: u16,
}

#[derive(Clone, Copy)]
pub struct RecordComponent<'a> {
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

impl ClassFile {
    pub fn attributes(&self) -> Attributes<'_> {
        Attributes::new(self, self.cursor(self.attributes))
    }

    pub fn member_attributes(&self, member: &Member) -> Attributes<'_> {
        Attributes::new(self, self.cursor(member.attributes))
    }

    /// The contents of the class's attribute called `name`.
    pub fn attribute(&self, name: &str) -> Option<&[u8]> {
        self.attributes().get(name)
    }

    pub fn member_attribute(&self, member: &Member, name: &str) -> Option<&[u8]> {
        self.member_attributes(member).get(name)
    }

    /// An attribute means nothing, and was not checked, in a file older than the version that introduced it.
    fn attribute_since(&self, major: u16, name: &str) -> Option<&[u8]> {
        (self.major >= major).then(|| self.attribute(name)).flatten()
    }

    /// The pool index of a static field's initial value.
    pub fn constant_value(&self, field: &Member) -> Option<u16> {
        let is_static = field.access_flags & access::STATIC != 0;
        is_static.then(|| self.member_attributes(field).index("ConstantValue")).flatten()
    }

    pub fn source_file(&self) -> Option<&[u8]> {
        self.attributes().text("SourceFile")
    }

    /// The class's generic signature.
    pub fn signature(&self) -> Option<&[u8]> {
        self.attributes().signature()
    }

    pub fn member_signature(&self, member: &Member) -> Option<&[u8]> {
        self.member_attributes(member).signature()
    }

    /// The classes in a method's `throws` clause.
    pub fn exceptions(&self, method: &Member) -> Indices<'_> {
        Indices::counted(self.member_attribute(method, "Exceptions").unwrap_or_default())
    }

    pub fn method_parameters(&self, method: &Member) -> Option<impl ExactSizeIterator<Item = MethodParameter>> {
        let mut contents = Cursor::new(self.member_attribute(method, "MethodParameters")?);
        let count = usize::from(contents.u8());
        Some(rows(contents.take(4 * count)).map(|[name, access_flags]| MethodParameter { name, access_flags }))
    }

    pub fn inner_classes(&self) -> impl ExactSizeIterator<Item = InnerClass> {
        let table = Cursor::new(self.attribute("InnerClasses").unwrap_or_default()).table(8);
        rows(table).map(|[inner, outer, name, flags]| InnerClass {
            inner,
            outer,
            name,
            access_flags: access::with_implied_abstract(flags & access::INNER_CLASS_FLAGS, self.major),
        })
    }

    pub fn enclosing_method(&self) -> Option<EnclosingMethod> {
        let mut contents = Cursor::new(self.attribute_since(49, "EnclosingMethod")?);
        Some(EnclosingMethod { class: contents.u16(), name_and_type: contents.u16() })
    }

    pub fn nest_host(&self) -> Option<u16> {
        self.attribute_since(55, "NestHost").map(|contents| Cursor::new(contents).u16())
    }

    pub fn nest_members(&self) -> Indices<'_> {
        Indices::counted(self.attribute_since(55, "NestMembers").unwrap_or_default())
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Indices<'_>> {
        self.attribute_since(61, "PermittedSubclasses").map(Indices::counted)
    }

    /// `None` unless the class has a `Record` attribute.
    pub fn record_components(&self) -> Option<impl ExactSizeIterator<Item = RecordComponent<'_>>> {
        let mut contents = Cursor::new(self.attribute_since(60, "Record")?);
        Some((0..contents.u16()).map(move |_| {
            let (name, descriptor) = (contents.u16(), contents.u16());
            let attributes = Attributes::new(self, contents);
            contents = attributes.end();
            RecordComponent { name, descriptor, attributes }
        }))
    }

    /// The pool index of a bootstrap method's handle, and those of its static arguments.
    pub fn bootstrap_method(&self, index: u16) -> Option<(u16, Indices<'_>)> {
        let mut entry = self.cursor(*self.bootstrap_methods.get(usize::from(index))?);
        Some((entry.u16(), Indices::counted(entry.rest())))
    }
}
