//! Linking: verification, then preparation (JVMS 5.4.1 and 5.4.2).

use crate::class::{ClassRef, MethodRef, State};
use crate::classfile::{Constant, access};
use crate::thread::BoxFuture;
use crate::throw::Result;
use crate::value::IntoJava;
use crate::vm::Vm;

impl Vm {
    pub async fn link(self, class: ClassRef) -> Result<()> {
        if class.state.get() == State::Loaded { self.link_now(class).await } else { Ok(()) }
    }

    fn link_now(self, class: ClassRef) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let _alive = class.mirror().root();
            for supertype in class.superclass.into_iter().chain(class.interfaces.to_vec()) {
                self.link(supertype).await?;
            }
            if class.state.get() == State::Loaded {
                self.verify(class).await?;
            }
            // Verification runs loaders, which may have linked the class meanwhile.
            if class.state.get() == State::Loaded {
                self.constrain_overrides(class)?;
                self.prepare(class)?;
                class.state.set(State::Linked);
            }
            Ok(())
        })
    }

    /// A method and each that it stands in for must agree on the classes in their descriptor.
    fn constrain_overrides(self, class: ClassRef) -> Result<()> {
        if class.is_interface() || class.loader.is_boot() {
            return Ok(());
        }
        let agree = |method: MethodRef, other: MethodRef| {
            self.constrain(method.class, other.class, method.descriptor(), || {
                format!("selecting overriding method {}", method.external_name())
            })
        };
        let inherited = class.superclass.map_or(&[][..], ClassRef::vtable_entries);
        for (&method, &overridden) in
            class.vtable_entries().iter().zip(inherited).filter(|(method, overridden)| method != overridden)
        {
            agree(method, overridden)?;
        }
        let is_mixed = |interface: &&ClassRef| {
            class.ancestors().any(|ancestor| ancestor.loader != interface.loader && ancestor.superclass.is_some())
        };
        for declared in class.all_interfaces.iter().filter(is_mixed).flat_map(|interface| interface.methods.iter()) {
            let is_selected =
                |method: &&MethodRef| method.has_signature_of(&declared) && method.has_flag(access::PUBLIC);
            if let Some(&method) = class.vtable_entries().iter().find(is_selected).filter(|_| !declared.is_static()) {
                agree(method, declared)?;
            }
        }
        Ok(())
    }

    /// Static fields are zero already. Like HotSpot, gives the constants their values before initialization.
    fn prepare(self, class: ClassRef) -> Result<()> {
        let file = class.file();
        for field in class.fields.iter().filter(|field| field.is_static()) {
            let bits = match file.constant_value(field.member()).map(|index| file.constant(index)) {
                Some(Constant::Integer(value)) => value.into_bits(),
                Some(Constant::Long(value)) => value.into_bits(),
                Some(Constant::Float(value)) => value.into_bits(),
                Some(Constant::Double(value)) => value.into_bits(),
                Some(Constant::String { utf8 }) => self.intern_mutf8(file.utf8(utf8))?.into_bits(),
                _ => continue,
            };
            class.mirror().write_bits(field.offset, field.kind, bits);
        }
        Ok(())
    }
}
