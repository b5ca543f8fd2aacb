//! The expressions by which a message's impls reach one of its fields.

use super::fields::{Storage, StructField};

impl StructField<'_> {
    /// A `Ref`.
    pub fn view_call(&self) -> String {
        let view = format!("Value::view({})", self.shared());
        match (self.storage, self.presence()) {
            (Storage::Past, _) => self.past("view", "&", self.field.number),
            (Storage::WithoutOption, Some(is_there)) => {
                format!("if {is_there} {{ {view} }} else {{ Ref::Absent }}")
            }
            _ => view,
        }
    }

    /// A `Mut`.
    pub fn view_mut_call(&self) -> String {
        match self.storage {
            Storage::Past => self.past("view_mut", "&mut ", self.field.number),
            _ => format!("Value::view_mut({})", self.exclusive()),
        }
    }

    pub fn is_set_call(&self) -> String {
        match self.storage {
            Storage::Past => self.past("is_set", "&", self.field.number),
            _ => self.presence().unwrap_or_else(|| format!("Value::is_set({})", self.shared())),
        }
    }

    /// A method of `Source`, for the field with this index.
    pub fn merge_call(&self, index: usize) -> String {
        let number = self.field.number;
        let is_marked = !["INLINE", "OMITTED_IF_CLEARED"].iter().any(|it| self.flags.contains(it));
        let mark = u64::from(is_marked) << index;
        let merge = match self.storage {
            Storage::Past => self.past("merge", "&mut ", "field, cx"),
            _ if self.is_nilable_quantity() => {
                format!("Wire::merge(self.{}.give(), field, cx)", self.name)
            }
            _ => return format!("field({number}, {mark:#x}, {})", self.exclusive()),
        };
        format!("field_by({number}, |field, cx| {merge})")
    }

    /// It uses the variable `out`.
    pub fn put_call(&self) -> String {
        let number = self.field.number;
        let put = format!("Wire::put({}, {number}, out)", self.shared());
        match (self.storage, self.presence()) {
            (Storage::Past, _) => {
                format!("past::put::<{}, S>(&self.unknown_fields, {number}, out)", self.rust_type)
            }
            (_, Some(is_there)) => format!("if {is_there} {{ {put} }} else {{ out }}"),
            (_, None) => put,
        }
    }

    /// The test for a plain value that Go does not always write.
    fn presence(&self) -> Option<String> {
        let is_removed = self.label == "Plain" && self.field.options.is("removed");
        if self.is_nilable_quantity() {
            Some(format!("self.{}.is_given()", self.name))
        } else {
            (is_removed || self.storage == Storage::WithoutOption)
                .then(|| format!("is_not_default({})", self.shared()))
        }
    }

    /// A Quantity can tell a zero that was given from its default, so it loses neither.
    fn is_nilable_quantity(&self) -> bool {
        self.storage == Storage::WithoutOption && self.rust_type == "crate::Quantity"
    }

    fn past(&self, function: &str, borrow: &str, rest: impl std::fmt::Display) -> String {
        format!("past::{function}::<{}>({borrow}self.unknown_fields, {rest})", self.rust_type)
    }

    fn shared(&self) -> String {
        match self.storage {
            Storage::WithOption => {
                let value = format!("or_zero!(self.{}, {})", self.name, self.element_type);
                self.through_facet("of", value, true)
            }
            _ => self.through_facet("of", format!("&self.{}", self.name), self.is_bare()),
        }
    }

    fn exclusive(&self) -> String {
        self.through_facet("of_mut", format!("&mut self.{}", self.name), self.is_bare())
    }

    fn is_bare(&self) -> bool {
        self.rust_type == self.element_type
    }

    fn through_facet(&self, cast: &str, reference: String, is_bare: bool) -> String {
        match &self.facet {
            Some(facet) if is_bare => format!("<{facet} as Facet>::{cast}({reference})"),
            Some(facet) => format!("Faceted::<{facet}, _>::{cast}({reference})"),
            None => reference,
        }
    }
}
