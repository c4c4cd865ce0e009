//! The types of run-time visible annotations (JVMS 4.7.16). The class library parses their values itself.

use super::{Attributes, ClassFile, Cursor, Member};

impl ClassFile {
    /// The descriptors of a member's annotations, such as `Ljdk/internal/vm/annotation/Hidden;`.
    pub fn annotation_types<'a>(&'a self, member: &Member) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.types_in(self.member_attributes(member))
    }

    pub fn class_annotation_types(&self) -> impl Iterator<Item = &[u8]> {
        self.types_in(self.attributes())
    }

    /// Format checking does not cover annotations (JVMS 4.8), so a malformed one just ends the list.
    fn types_in<'a>(&'a self, attributes: Attributes<'a>) -> impl Iterator<Item = &'a [u8]> {
        let mut contents = Cursor::new(attributes.get("RuntimeVisibleAnnotations").unwrap_or_default());
        (0..contents.u16()).map_while(move |_| {
            let descriptor = self.utf8(contents.u16());
            skip_elements(&mut contents).map(|()| descriptor)
        })
    }
}

/// Skips an annotation's element-value pairs. Values nest without limit, so this keeps its own stack.
fn skip_elements(contents: &mut Cursor) -> Option<()> {
    let (mut left, mut named) = (contents.u16(), true);
    let mut enclosing = Vec::new();
    while !contents.overrun() {
        if left == 0 {
            let Some(outer) = enclosing.pop() else { return Some(()) };
            (left, named) = outer;
            continue;
        }
        left -= 1;
        if named {
            contents.u16();
        }
        match contents.u8() {
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => _ = contents.u16(),
            b'e' => _ = contents.u32(),
            tag @ (b'@' | b'[') => {
                enclosing.push((left, named));
                named = tag == b'@';
                if named {
                    contents.u16();
                }
                left = contents.u16();
            }
            _ => return None,
        }
    }
    None
}
