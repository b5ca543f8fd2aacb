use super::scan::{Scanner, Token};

/// The value of the first member called `name`, if `object` is sound as far as that.
pub(crate) fn member<'a>(object: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let mut scanner = Scanner::new(object);
    let mut more = scanner.peek().ok()? == Token::Object && scanner.open_object();
    while more {
        let (key, value) = (scanner.key().ok()?, scanner.any_value().ok()?);
        if *key == *name {
            return Some(value);
        }
        more = scanner.more_members().ok()?;
    }
    None
}
