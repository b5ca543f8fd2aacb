//! The order in which Go writes keys: numbers by value, and letters after everything else.

/// A merge sort. Go's order has cycles, on which the standard library's sorts may panic.
pub(super) fn sort<T>(items: &mut Vec<T>, key: fn(&T) -> &str) {
    if items.is_sorted_by(|left, right| precedes(key(left), key(right))) || items.len() < 2 {
        return;
    }
    let mut back = items.split_off(items.len() / 2);
    let mut front = std::mem::take(items);
    sort(&mut front, key);
    sort(&mut back, key);
    let mut back = back.into_iter().peekable();
    for item in front {
        while let Some(earlier) = back.next_if(|other| precedes(key(other), key(&item))) {
            items.push(earlier);
        }
        items.push(item);
    }
    items.extend(back);
}

fn precedes(left: &str, right: &str) -> bool {
    let difference = left.char_indices().zip(right.chars()).find(|((_, a), b)| a != b);
    let Some(((offset, a), b)) = difference else {
        return left.len() < right.len();
    };
    match (is_letter(a), is_letter(b)) {
        (true, true) => a < b,
        (true, false) => false,
        (false, true) => true,
        (false, false) => {
            // A zero is padding, unless the number has already begun.
            let mut shared_digits = left[..offset].bytes().rev().take_while(u8::is_ascii_digit);
            let has_begun = (a == '0' || b == '0') && shared_digits.any(|digit| digit != b'0');
            let rank = |key: &str, first| (leading_number(&key[offset..], has_begun), first);
            rank(left, a) < rank(right, b)
        }
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() && !character.is_numeric()
}

/// The value, which wraps as Go's does, and the count of the digits that `text` starts with.
fn leading_number(text: &str, has_begun: bool) -> (i64, usize) {
    let digits = text.bytes().take_while(u8::is_ascii_digit);
    digits.fold((i64::from(has_begun), 0), |(value, count), digit| {
        (value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), count + 1)
    })
}
