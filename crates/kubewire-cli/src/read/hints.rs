//! The likely cause of an error, for mistakes that a parser notices only by their effects.

use kubewire::{Error, ErrorKind, Place};

use crate::failure::Failure;

const KUBECTL_HEX: &str = "this is a hex dump, as `kubectl -v=9` prints it: turn it into bytes with \
                           `sed -En 's/^\\s*[0-9a-f]{8}  ([^|]*).*/\\1/p' FILE | xxd -r -p`";
const PLAIN_HEX: &str = "this is a value in hex, as SQL's `hex()` gives it: turn it into bytes with \
                         `xxd -r -p FILE`, without any heading and any `\\x`";

/// An error in `text`, which was taken for YAML and starts at `start`.
pub fn explain(error: Error, text: &[u8], start: Place) -> Failure {
    let lines = (start.line..).zip(text.split(|&byte| byte == b'\n'));
    let line = error.line_and_column().map_or(0, |(line, _)| line);
    let near = |number: usize| {
        (number..number + 3).contains(&line)
            && (error.kind() == ErrorKind::Syntax || error.path().is_none())
    };
    for (number, text) in lines {
        let text = String::from_utf8_lossy(&text[..text.len().min(200)]).to_lowercase();
        let hex =
            text.trim_start().trim_start_matches(['\\', 'x', '\'', '"']).trim_start_matches("0x");
        let cause = match text.trim_start_matches(' ') {
            _ if hex.starts_with("00000000  6b 38 73 00")
                || hex.starts_with("00000000  d9 d9 f7") =>
            {
                return Failure::input(KUBECTL_HEX);
            }
            _ if hex.starts_with("00000000: 6b38 7300") => {
                "is a hex dump: turn it into bytes with `xxd -r FILE`"
            }
            rest if rest.starts_with("azhzaa") && error.path().is_none() => {
                "is protobuf in base64: turn it into bytes with `base64 -d FILE`"
            }
            rest if rest.starts_with("\"clusterid\" :")
                || rest.starts_with(r"\x2f")
                || rest.starts_with(r"\x6b\x38") =>
            {
                "is from etcdctl's `-w fields` or `--hex`: use `-w json`"
            }
            _ if ["6b387300", "6b38733a656e63", "7b226b696e64", "7b2261706956"]
                .iter()
                .any(|it| hex.starts_with(it))
                && error.path().is_none() =>
            {
                return Failure::input(PLAIN_HEX);
            }
            _ if !near(number) => continue,
            rest if rest.matches('\0').count() > 2 => "has NUL bytes: save text as UTF-8",
            rest if rest.starts_with("```") => "is a Markdown fence",
            rest if rest.starts_with("//") || rest.starts_with("/*") => {
                "is a comment of a kind that neither JSON nor YAML has"
            }
            rest if rest.starts_with('\t') => "is indented with a tab",
            rest if rest.starts_with('\u{a0}') || rest.contains(":\u{a0}") => {
                "has a no-break space"
            }
            _ => continue,
        };
        return Failure::from(error).reword(|words| format!("{words}; line {number} {cause}"));
    }
    error.into()
}
