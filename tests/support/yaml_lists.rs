//! Lists in YAML with all that could mislead a reader that cuts them into items.

use fastrand::Rng;

pub fn generate(random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let before =
        pick(&["", "", "base: &a {v: old}\n", "it ems:\n- 1\n", "text: |\n  items:\n  - 2\n"]);
    let key =
        pick(&["items:", "items:", "items :", "\"items\":", "'items': ", "it ems:", "items:#:"]);
    let line_end = [
        "\n",
        "\n",
        "\r\n",
        " # c\n",
        " # c\u{85}",
        " # c\u{2028}",
        " # c\r",
        "\n# c\u{85}",
        "\n\n",
    ];
    let values =
        ["{v: 1}", "&a {v: new}", "*a", "{<<: *a, w: 2}", "{s: \"x\u{2029}y, ]\"}", "{é: 'a # b'}"];
    let mut yaml = format!("apiVersion: a.io/v1\nstart: &a {{v: first}}\n{before}{key}");
    let (is_flow, indent) = (pick(&["", "", "flow"]) == "flow", pick(&["", "  "]));
    yaml += if is_flow { " [" } else { "" };
    for _ in 0..pick(&["1", "22", "4444"]).len() {
        let (line_end, value) = (pick(&line_end), pick(&values));
        yaml += &if is_flow {
            format!("{line_end} {value},")
        } else {
            format!("{line_end}{indent}- {value}")
        };
    }
    yaml += if is_flow { "]" } else { "" };
    yaml + pick(&line_end) + "kind: CatList\n" + pick(&["", "last: *a\n", "last: &a 1\nz: *a\n"])
}
