//! The likely cause of an error, for mistakes that a parser notices only by their effects.

use kubewire::{Error, ErrorKind};

use crate::split::Piece;

/// What to add to an error in the YAML of `piece`.
pub fn hint(error: &Error, piece: Piece<'_>) -> Option<String> {
    if error.kind() != ErrorKind::Syntax && error.path().is_some() {
        return None;
    }
    let line = error.line_and_column().map_or(0, |(line, _)| line);
    let lines = (piece.start.line..).zip(piece.bytes.split(|&byte| byte == b'\n'));
    lines.take(line).skip(line.saturating_sub(3)).find_map(|(number, line)| {
        let cause = match String::from_utf8_lossy(line).trim_start_matches(' ') {
            rest if rest.starts_with("```") => "is a Markdown fence",
            rest if rest.starts_with("//") || rest.starts_with("/*") => {
                "is a comment of a kind that neither JSON nor YAML has"
            }
            rest if rest.starts_with('\t') => "is indented with a tab",
            rest if rest.starts_with('\u{a0}') || rest.contains(":\u{a0}") => {
                "has a no-break space"
            }
            rest if rest.starts_with("\"ClusterID\" :") || rest.starts_with(r"\x") => {
                "is from etcdctl's `-w fields` or `--hex`: use `-w json`"
            }
            _ => return None,
        };
        Some(format!("; line {number} {cause}"))
    })
}
