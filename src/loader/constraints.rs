//! Loader constraints (JVMS 5.3.4), and the recording of classes that they guard.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::class::{ClassRef, LoaderRef, binary_name, text};
use crate::classfile::descriptor;
use crate::throw::{Result, Throw};
use crate::vm::Vm;

/// Loaders that must agree on a name that none of them has loaded yet. Once one has, `class` binds the others.
struct Group {
    loaders: Vec<LoaderRef>,
    class: Option<ClassRef>,
}

/// Holds its loaders and classes weakly.
#[derive(Default)]
pub(super) struct Constraints(RefCell<FxHashMap<Box<[u8]>, Vec<Group>>>);

impl Constraints {
    /// Imposes that both loaders mean one class by `name`, and returns whether they can.
    fn impose(&self, name: &[u8], first: LoaderRef, second: LoaderRef) -> bool {
        let loaded = [first, second].map(|loader| loader.recorded_class(name));
        if let [Some(first), Some(second)] = loaded {
            return first == second;
        }
        let mut table = self.0.borrow_mut();
        let groups = table.entry(name.into()).or_default();
        let is_involved = |group: &Group| group.loaders.contains(&first) || group.loaders.contains(&second);
        let mut classes =
            groups.iter().filter(|group| is_involved(group)).map(|group| group.class).chain(loaded).flatten();
        let class = classes.next();
        if classes.any(|other| Some(other) != class) {
            return false;
        }
        let mut loaders = vec![first, second];
        for group in groups.extract_if(.., |group| is_involved(group)) {
            loaders.extend(group.loaders.into_iter().filter(|&loader| loader != first && loader != second));
        }
        groups.push(Group { loaders, class });
        true
    }

    /// Binds the loader's group to `class`, or returns the other class that it is bound to.
    fn bind(&self, loader: LoaderRef, class: ClassRef) -> Option<ClassRef> {
        let mut table = self.0.borrow_mut();
        let group = table.get_mut(&class.name)?.iter_mut().find(|group| group.loaders.contains(&loader))?;
        Some(*group.class.get_or_insert(class)).filter(|&bound| bound != class)
    }

    pub(super) fn forget(&self, is_dead_loader: impl Fn(LoaderRef) -> bool, is_dead_class: impl Fn(ClassRef) -> bool) {
        self.0.borrow_mut().retain(|_, groups| {
            groups.retain_mut(|group| {
                group.loaders.retain(|&loader| !is_dead_loader(loader));
                group.class = group.class.filter(|&class| !is_dead_class(class));
                group.loaders.len() > 1
            });
            !groups.is_empty()
        });
    }
}

fn linkage_error(message: String) -> Throw {
    Throw::new("java/lang/LinkageError", message)
}

impl Vm {
    /// Records `loader` as an initiating loader of `class`, and with `is_defining` as its defining loader.
    pub(super) fn record_class(self, loader: LoaderRef, class: ClassRef, is_defining: bool) -> Result<()> {
        let names = || (self.describe_loader(loader), class.binary_name());
        match loader.recorded_class(&class.name) {
            Some(recorded) if recorded == class && !is_defining => return Ok(()),
            Some(recorded) => {
                let (who, name) = names();
                return Err(linkage_error(match self.is_java8() {
                    true => format!(
                        "loader (instance of  {who}): attempted  duplicate class definition for name: \"{}\"",
                        text(&class.name)
                    ),
                    false => {
                        let (kind, home) = (class.external_kind(), self.describe_home(recorded));
                        format!("loader {who} attempted duplicate {kind} definition for {name}. ({home})")
                    }
                }));
            }
            None => {}
        }
        if let Some(bound) = self.loading.constraints.bind(loader, class) {
            let (who, name) = names();
            return Err(linkage_error(match self.is_java8() {
                true => format!(
                    "loader constraint violation: loader (instance of {who}) previously initiated loading for a different type with name \"{}\"",
                    text(&class.name)
                ),
                false => format!(
                    "loader constraint violation: loader {who} wants to load {kind} {name}. A different {kind} with the same name was previously loaded by {}. ({})",
                    self.describe_loader(bound.loader),
                    self.describe_home(bound),
                    kind = class.external_kind(),
                ),
            }));
        }
        loader.record(class);
        Ok(())
    }

    /// Imposes that the loaders of two classes agree on each class in a field or method descriptor. `action` says what
    /// needs that, as in `resolving method m`.
    pub(super) fn constrain(
        self,
        first: ClassRef,
        second: ClassRef,
        signature: &[u8],
        action: impl FnOnce() -> String,
    ) -> Result<()> {
        if first.loader == second.loader {
            return Ok(());
        }
        let is_method = signature.starts_with(b"(");
        let parameters = is_method.then(|| descriptor::parameters(signature)).into_iter().flatten();
        let types = parameters.chain([if is_method { descriptor::return_type(signature) } else { signature }]);
        let mut names = types.filter_map(|field| descriptor::class_name(&field[descriptor::dimensions(field)..]));
        let Some(name) = names.find(|name| !self.loading.constraints.impose(name, first.loader, second.loader)) else {
            return Ok(());
        };
        Err(linkage_error(format!(
            "loader constraint violation: when {} the class loader {} of the current class, {}, and the class loader {} for the defining class, {}, have different Class objects for the type {} used in the signature",
            action(),
            self.describe_loader(first.loader),
            first.binary_name(),
            self.describe_loader(second.loader),
            second.binary_name(),
            binary_name(name),
        )))
    }
}
