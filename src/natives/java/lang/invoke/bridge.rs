//! A member must stand for a real method, but `invokeBasic` and the `linkTo` methods exist only as calls. A bridge is
//! a static method, in a class of its own, that makes one such call with its arguments.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::class::MethodRef;
use crate::classfile::opcode::{ILOAD, INVOKESTATIC, INVOKEVIRTUAL, IRETURN, RETURN};
use crate::classfile::{access, descriptor};
use crate::loader::{Definition, Hidden, Trigger};
use crate::throw::Result;
use crate::value::Kind;
use crate::vm::Vm;

const OBJECT: &[u8] = b"Ljava/lang/Object;";

/// By the method that they call, and the descriptor of that call.
#[derive(Default)]
struct Bridges(RefCell<FxHashMap<(MethodRef, Vec<u8>), MethodRef>>);

/// The bridge that calls the signature-polymorphic `method` with this descriptor.
pub async fn to(vm: Vm, method: MethodRef, call: &[u8]) -> Result<MethodRef> {
    let key = (method, call.to_vec());
    if let Some(&bridge) = vm.local::<Bridges>().0.borrow().get(&key) {
        return Ok(bridge);
    }
    let hidden = Some(Hidden { is_strong: true, ..Hidden::default() });
    let class =
        vm.define_class(Definition { hidden, ..Definition::new(vm.boot_loader(), class_file(method, call)) }).await?;
    vm.initialize(class, Trigger::Vm).await?;
    let bridge = class.methods.get(0).expect("the class has its method");
    bridge.mark_as_lambda_form();
    vm.local::<Bridges>().0.borrow_mut().insert(key, bridge);
    Ok(bridge)
}

/// JVMS 4.1.
fn class_file(method: MethodRef, call: &[u8]) -> Vec<u8> {
    let own = [&b"("[..], if method.is_static() { b"" } else { OBJECT }, &call[1..]].concat();
    let texts: [&[u8]; 7] = [
        b"java/lang/invoke/MethodHandle$Bridge",
        b"java/lang/Object",
        &*method.class.name,
        method.name(),
        call,
        &own,
        b"Code",
    ];
    let [name, call_descriptor, own_descriptor, code_name] = [4, 5, 6, 7];
    let [this_class, superclass, called_class, name_and_type, called] = [8, 9, 10, 11, 12];
    let mut file = vec![0xCA, 0xFE, 0xBA, 0xBE];
    let put = |file: &mut Vec<u8>, values: &[u16]| file.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    put(&mut file, &[0, 52, called + 1]);
    for text in texts {
        file.push(1);
        put(&mut file, &[text.len() as u16]);
        file.extend(text);
    }
    let entries: [(u8, &[u16]); 5] =
        [(7, &[1]), (7, &[2]), (7, &[3]), (12, &[name, call_descriptor]), (10, &[called_class, name_and_type])];
    for (tag, operands) in entries {
        file.push(tag);
        put(&mut file, operands);
    }
    let code = forwarding_code(&own, if method.is_static() { INVOKESTATIC } else { INVOKEVIRTUAL }, called);
    let (slots, length) = (descriptor::parameter_slots(&own) as u16, code.len() as u16);
    put(&mut file, &[access::FINAL | access::SUPER, this_class, superclass, 0, 0]);
    put(&mut file, &[1, access::STATIC, name, own_descriptor]);
    put(&mut file, &[1, code_name, 0, length + 12, slots.max(2), slots, 0, length]);
    file.extend(code);
    // No handlers, and no attributes of the code or of the class.
    put(&mut file, &[0, 0, 0]);
    file
}

fn forwarding_code(own: &[u8], invoke: u8, called: u16) -> Vec<u8> {
    // Typed opcodes come in this order.
    let typed = |first: u8, field: &[u8]| {
        let order = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Ref];
        order.iter().position(|&kind| kind == Kind::of(field).widened()).map_or(RETURN, |place| first + place as u8)
    };
    let (mut code, mut slot) = (Vec::new(), 0);
    for parameter in descriptor::parameters(own) {
        code.extend([typed(ILOAD, parameter), slot as u8]);
        slot += descriptor::slots(parameter);
    }
    code.extend([invoke, 0, called as u8, typed(IRETURN, descriptor::return_type(own))]);
    code
}
