//! The table and the chart.

use std::fmt::Write;

pub const PEERS: [&str; 4] = ["Go", "Go, small heap", "k8s-pb", "k8s-openapi"];

/// One measurement of ours, and the same of each peer that can do the work.
pub struct Row {
    pub name: String,
    pub unit: &'static str,
    pub ours: f64,
    pub peers: [Option<f64>; 4],
}

pub fn print_heading() {
    println!("| Work | Unit | kubewire | {} |", PEERS.join(" | "));
    println!("|---|---|--:|--:|--:|--:|--:|");
}

impl Row {
    pub fn keep_best(&mut self, other: &Row) {
        self.ours = self.ours.min(other.ours);
        for (best, other) in self.peers.iter_mut().zip(other.peers) {
            *best = best.zip(other).map(|(best, other)| best.min(other));
        }
    }

    pub fn print(&self) {
        let peer = |figure: Option<f64>| match figure {
            Some(figure) => format!("{} ({:.1}×)", rounded(figure), figure / self.ours),
            None => String::new(),
        };
        let (name, unit) = (&self.name, self.unit);
        println!(
            "| {name} | {unit} | {} | {} |",
            rounded(self.ours),
            self.peers.map(peer).join(" | ")
        );
    }
}

fn rounded(figure: f64) -> String {
    let decimals = match figure {
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{figure:.decimals$}")
}

/// Bars for each row, scaled to its largest. Go has the better of its two.
pub fn chart(rows: &[&Row]) -> String {
    const LINE: usize = 20;
    let mut body = String::new();
    let mut y = 0;
    for row in rows {
        let [go, small_heap, pb, openapi] = row.peers;
        let go = small_heap.zip(go).map(|(a, b)| a.min(b)).or(go);
        let peers = PEERS.into_iter().zip([go, None, pb, openapi]);
        let peers = peers.filter_map(|(name, figure)| Some((name, figure?)));
        let bars: Vec<(&str, f64)> = [("kubewire", row.ours)].into_iter().chain(peers).collect();
        let largest = bars.iter().map(|(_, figure)| *figure).fold(0.0, f64::max);
        y += LINE + 8;
        let (name, unit) = (&row.name, row.unit);
        let _ = writeln!(body, r#"<text x="12" y="{y}" font-weight="bold">{name}, {unit}</text>"#);
        for (name, figure) in bars {
            y += LINE;
            let width = 460.0 * figure / largest;
            let colour = if name == "kubewire" { "#1f6feb" } else { "#afb8c1" };
            let _ = writeln!(
                body,
                r#"<text x="104" y="{y}" text-anchor="end">{name}</text><rect x="112" y="{}" width="{width:.0}" height="14" fill="{colour}"/><text x="{:.0}" y="{y}">{}</text>"#,
                y - 12,
                width + 118.0,
                rounded(figure),
            );
        }
    }
    let height = y + LINE;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"640\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"640\" height=\"{height}\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
