//! The expressions by which a message's impls reach one of its fields.

use crate::codegen::resolve::StructField;

impl StructField<'_> {
    /// A `Ref`.
    pub fn view_call(&self) -> String {
        match self.is_hidden {
            true => self.hidden("view", "&", self.field.number),
            false => format!("Value::view(&self.{})", self.name),
        }
    }

    /// A `Mut`.
    pub fn view_mut_call(&self) -> String {
        match self.is_hidden {
            true => self.hidden("view_mut", "&mut ", self.field.number),
            false => format!("Value::view_mut(&mut self.{})", self.name),
        }
    }

    pub fn is_set_call(&self) -> String {
        match self.is_hidden {
            true => self.hidden("is_set", "&", self.field.number),
            false => self.presence().unwrap_or(format!("Value::is_set(&self.{})", self.name)),
        }
    }

    /// A method of `Source`, for the field with this index.
    pub fn merge_call(&self, index: usize) -> String {
        let number = self.field.number;
        if self.is_hidden {
            let merge = self.hidden("merge", "&mut ", "field, cx");
            return format!("field_by({number}, |field, cx| {merge})");
        }
        let is_marked = !["INLINE", "OMITTED_IF_CLEARED"].iter().any(|it| self.flags.contains(it));
        format!("field({number}, {:#x}, &mut self.{})", u64::from(is_marked) << index, self.name)
    }

    /// It uses the variable `out`.
    pub fn put_call(&self) -> String {
        let (number, type_) = (self.field.number, &self.rust_type);
        let put = format!("Wire::put(&self.{}, {number}, out)", self.name);
        match self.presence() {
            _ if self.is_hidden => {
                format!("removed::put::<{type_}, S>(&self.unknown_fields, {number}, out)")
            }
            Some(is_there) => format!("if {is_there} {{ {put} }} else {{ out }}"),
            None => put,
        }
    }

    /// The test for a plain value that Go no longer writes.
    fn presence(&self) -> Option<String> {
        let is_removed = self.label == "Plain" && self.field.options.is("removed");
        is_removed.then(|| format!("is_not_default(&self.{})", self.name))
    }

    fn hidden(&self, function: &str, borrow: &str, rest: impl std::fmt::Display) -> String {
        format!("removed::{function}::<{}>({borrow}self.unknown_fields, {rest})", self.rust_type)
    }
}
