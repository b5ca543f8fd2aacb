//! JSON that is taken apart only where it changes, so that the rest keeps its spelling.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::error::Result;
use crate::patch::members;
use crate::syntax::json::items;
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::text::write_string;

pub(super) type Members<'a> = BTreeMap<String, Node<'a>>;

pub(super) enum Node<'a> {
    /// Any value, as checked text.
    Text(Cow<'a, [u8]>),
    Object(Members<'a>),
    List(Vec<Node<'a>>),
}

impl<'a> Node<'a> {
    pub(super) const NULL: Node<'static> = Node::Text(Cow::Borrowed(b"null"));

    pub(super) fn from_text(json: impl Into<Cow<'a, [u8]>>) -> Node<'a> {
        Node::Text(json.into())
    }

    pub(super) fn string(text: &str) -> Node<'a> {
        let mut json = Vec::new();
        write_string(&mut json, text.as_bytes());
        Node::from_text(json)
    }

    pub(super) fn object<const N: usize>(members: [(&str, Node<'a>); N]) -> Node<'a> {
        Node::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    pub(super) fn token(&self) -> Token {
        match self {
            Node::Text(json) => Scanner::new(json).peek().unwrap_or(Token::Null),
            Node::Object(_) => Token::Object,
            Node::List(_) => Token::Array,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        self.token() == Token::Null
    }

    /// The content of a string.
    #[inline]
    pub(super) fn as_string(&self) -> Result<String> {
        match self {
            Node::Text(json) if self.token() == Token::String => {
                Ok(String::from_utf8_lossy(&Scanner::new(json).string()?).into_owned())
            }
            _ => Err(self.token().unexpected("a string")),
        }
    }

    #[inline]
    pub(super) fn into_members(self) -> Result<Members<'a>> {
        match self.opened()? {
            Node::Object(members) => Ok(members),
            other => Err(other.token().unexpected("an object")),
        }
    }

    #[inline]
    pub(super) fn into_items(self) -> Result<Vec<Node<'a>>> {
        match self.opened()? {
            Node::List(items) => Ok(items),
            other => Err(other.token().unexpected("an array")),
        }
    }

    /// Takes apart the outermost object or list.
    #[inline]
    pub(super) fn opened(self) -> Result<Node<'a>> {
        match (self.token(), &self) {
            (Token::Object | Token::Array, Node::Text(Cow::Borrowed(json))) => {
                parts(json, Node::from_text)
            }
            (Token::Object | Token::Array, Node::Text(json)) => {
                parts(json, |part| Node::from_text(part.to_vec()))
            }
            _ => Ok(self),
        }
    }

    #[inline]
    pub(super) fn to_vec(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let close = match self {
            Node::Text(json) => return out.extend_from_slice(json),
            Node::Object(members) => {
                out.push(b'{');
                for (key, value) in members {
                    write_string(out, key.as_bytes());
                    out.push(b':');
                    value.write(out);
                    out.push(b',');
                }
                b'}'
            }
            Node::List(items) => {
                out.push(b'[');
                for item in items {
                    item.write(out);
                    out.push(b',');
                }
                b']'
            }
        };
        out.pop_if(|last| *last == b',');
        out.push(close);
    }
}

/// The members of an object or the items of a list, each through `node`.
fn parts<'j, 'n>(json: &'j [u8], node: impl Fn(&'j [u8]) -> Node<'n>) -> Result<Node<'n>> {
    if let Some(members) = members::members(json)? {
        return Ok(Node::Object(members.into_iter().map(|(key, it)| (key, node(it))).collect()));
    }
    Ok(Node::List(items(json)?.into_iter().flatten().map(node).collect()))
}
