//! The Table that `kubectl get` prints. Go gives it no protobuf, so it is not in the schema.

use super::meta::v1::ListMeta;
use super::meta::v1::info::LIST_META;
use super::runtime::RawExtension;
use super::runtime::info::RAW_EXTENSION;
use crate::reflect::{Mut, Ref, Reflect, Value};
use crate::schema::Label::{Plain, Repeated};
use crate::schema::{Form, KindInfo, MessageInfo, NEVER_NULL, OMIT_EMPTY, Type, field};
use crate::{RawJson, Str, UnknownFields};

/// Defines a struct that has only a JSON shape, and its field table. Each field is numbered by its
/// index.
macro_rules! json_only {
    (
        $(#[$doc:meta])*
        $name:ident, $table:ident, $kind:expr;
        $(
            $(#[$field_doc:meta])*
            $index:literal $field:ident: $type:ty = $json:literal, $label:ident, $of:expr, $flags:expr;
        )*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            /// Fields that this schema does not know.
            pub unknown_fields: UnknownFields,
        }

        static $table: MessageInfo = MessageInfo {
            name: stringify!($name),
            form: Form::Object,
            fields: &[$(field($index, stringify!($field), $json, $label, $of, $flags)),*],
            always_shown: 0 $(| (($flags != OMIT_EMPTY) as u64) << $index)*,
            json_keys: b"",
            initials: &[b' '; 64],
            kind: $kind,
            is_skippable: false,
            #[cfg(any(feature = "ownership", feature = "schemars"))]
            is_atomic: false,
            #[cfg(feature = "rules")]
            rules: &crate::schema::rules::NO_MESSAGE_RULES,
        };

        impl Reflect for $name {
            #[inline]
            fn field(&self, index: usize) -> Ref<'_> {
                match index {
                    $($index => self.$field.view(),)*
                    _ => super::prelude::no_such_field(),
                }
            }

            #[inline]
            fn field_mut(&mut self, index: usize) -> Mut<'_> {
                match index {
                    $($index => self.$field.view_mut(),)*
                    _ => super::prelude::no_such_field(),
                }
            }

            fn set_fields(&self) -> u64 {
                0 $(| u64::from(self.$field.is_set()) << $index)*
            }
        }

        super::message::described!(for $name, &$table);
        crate::codec::serde::impl_serde!(for $name);
    };
}

pub(crate) const TABLE_KIND: KindInfo = KindInfo {
    group: "meta.k8s.io",
    version: "v1",
    api_version: "meta.k8s.io/v1",
    kind: "Table",
    plural: None,
    scope: None,
    in_every_group: false,
    is_named: true,
    releases: None,
    replacement: None,
};

json_only! {
    /// Objects as the rows that `kubectl get` prints. A client asks for it with
    /// [`Representation::Table`](crate::Representation::Table).
    ///
    /// It has no protobuf form, so it is no [`Message`](crate::Message): write it with an
    /// [`Encoder`](crate::Encoder) or a `to_writer`.
    ///
    /// ```
    /// use kubewire::api::meta::v1::Table;
    ///
    /// let body = br#"{"columnDefinitions":[{"name":"Name"}],"rows":[{"cells":["web"]}]}"#;
    /// let table: Table = kubewire::from_slice(body)?;
    /// assert_eq!(table.column_definitions[0].name, "Name");
    /// assert_eq!(table.rows[0].cells[0].to_value::<String>()?, "web");
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    Table, TABLE, Some(TABLE_KIND);
    /// The resource version of the list, and the token for its next page.
    0 metadata: ListMeta = "metadata", Plain, Type::Message(&LIST_META), 0;
    /// The columns. In a watch, only the first event has them.
    1 column_definitions: Vec<TableColumnDefinition> =
        "columnDefinitions", Repeated, Type::Message(&COLUMN), 0;
    /// One for each object.
    2 rows: Vec<TableRow> = "rows", Repeated, Type::Message(&ROW), NEVER_NULL;
}

json_only! {
    /// A column of a [`Table`].
    TableColumnDefinition, COLUMN, None;
    /// The heading.
    0 name: Str = "name", Plain, Type::String, 0;
    /// The OpenAPI type of its cells, such as `string` or `integer`.
    1 type_: Str = "type", Plain, Type::String, 0;
    /// The OpenAPI format of its cells. `name` marks the column that names the object.
    2 format: Str = "format", Plain, Type::String, 0;
    /// What it shows.
    3 description: Str = "description", Plain, Type::String, 0;
    /// Zero for the columns that kubectl shows without `-o wide`.
    4 priority: i32 = "priority", Plain, Type::Int32, 0;
}

json_only! {
    /// A row of a [`Table`].
    TableRow, ROW, None;
    /// One value for each column.
    0 cells: Vec<RawJson> = "cells", Repeated, Type::RawJson, 0;
    /// What a reader should know of the row, such as that its Pod has finished.
    1 conditions: Vec<TableRowCondition> =
        "conditions", Repeated, Type::Message(&CONDITION), OMIT_EMPTY;
    /// The object, its metadata or nothing, as the request's `includeObject` asked.
    2 object: RawExtension = "object", Plain, Type::Message(&RAW_EXTENSION), 0;
}

json_only! {
    /// A remark on a [`TableRow`].
    TableRowCondition, CONDITION, None;
    /// What it is about, such as `Completed`.
    0 type_: Str = "type", Plain, Type::String, 0;
    /// `True`, `False` or `Unknown`.
    1 status: Str = "status", Plain, Type::String, 0;
    /// The cause, for programs.
    2 reason: Str = "reason", Plain, Type::String, OMIT_EMPTY;
    /// The cause, for people.
    3 message: Str = "message", Plain, Type::String, OMIT_EMPTY;
}
