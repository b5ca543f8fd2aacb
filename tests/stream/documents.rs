use std::io::{self, Read};

use kubewire::api::core::v1::ConfigMap;
use kubewire::stream::DocumentDecoder;
use kubewire::{ErrorKind, Format};

/// Gives its bytes in reads of random sizes, with interruptions.
struct Trickle<'a>(&'a [u8], fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.usize(..400).min(buffer.len()) {
            ..20 => Err(io::ErrorKind::Interrupted.into()),
            len => self.0.read(&mut buffer[..len - 19]),
        }
    }
}

#[test]
fn quotes_backslashes_and_brackets_in_strings_do_not_end_a_value() {
    let mut random = fastrand::Rng::with_seed(4);
    let letters = ['\\', '\\', '"', '{', '}', '[', ']', 'x'];
    let mut text = || -> String {
        (0..random.usize(..150)).map(|_| random.choice(letters).unwrap()).collect()
    };
    let mut written = vec![ConfigMap::default(); 3000];
    for config in &mut written {
        config.data.insert(text(), text());
    }
    let body: Vec<u8> = written.iter().flat_map(kubewire::json::to_vec).collect();
    let read = DocumentDecoder::<ConfigMap>::new(Format::Json).read(Trickle(&body, random));
    assert_eq!(read.map(Result::unwrap).collect::<Vec<_>>(), written);
}

#[test]
fn a_reader_goes_on_after_a_bad_object_and_ends_at_a_cut() {
    let body = br#"{"data":1} {} {"data":"#;
    let read = DocumentDecoder::<ConfigMap>::new(Format::Json).read(&body[..]);
    let kinds: Vec<_> = read.map(|result| result.err().map(|error| error.kind())).collect();
    assert_eq!(kinds, [Some(ErrorKind::WrongType), None, Some(ErrorKind::Truncated)]);
}

#[test]
fn a_reader_ends_at_an_error_of_its_source() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let read = DocumentDecoder::<ConfigMap>::new(Format::Json).read(b"{}".chain(Broken));
    let kinds: Vec<_> = read.map(|result| result.err().map(|error| error.kind())).collect();
    assert_eq!(kinds, [None, Some(ErrorKind::Io)]);
}
