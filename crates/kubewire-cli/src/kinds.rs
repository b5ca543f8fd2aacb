//! `kubewire kinds`.

use kubewire::{Kind, Scope};

use crate::failure::Result;
use crate::output::Output;

pub fn run() -> Result {
    let row = |kind: &Kind| {
        let scope = kind.scope().map_or("-", |scope| match scope {
            Scope::Namespaced => "Namespaced",
            Scope::Cluster => "Cluster",
        });
        [kind.api_version(), kind.kind(), kind.plural().unwrap_or("-"), scope]
    };
    let mut rows: Vec<_> = Kind::all().iter().map(row).collect();
    rows.sort_unstable();
    rows.insert(0, ["APIVERSION", "KIND", "PLURAL", "SCOPE"]);

    let [a, b, c] = [0, 1, 2].map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let mut output = Output::stdout();
    for [api_version, kind, plural, scope] in rows {
        output
            .buffer
            .extend(format!("{api_version:a$}  {kind:b$}  {plural:c$}  {scope}\n").bytes());
    }
    output.commit()
}
