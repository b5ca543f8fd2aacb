//! Finds the kind and the fields that a user has named.

use std::cmp::Reverse;

use super::table::{Field, Kind, Table};
use crate::failure::{Failure, Result};

/// The short names that an apiserver's discovery gives to kubectl.
const SHORT_NAMES: &[(&str, &str)] = &[
    ("cj", "cronjobs"),
    ("cm", "configmaps"),
    ("crd", "customresourcedefinitions"),
    ("crds", "customresourcedefinitions"),
    ("cs", "componentstatuses"),
    ("csr", "certificatesigningrequests"),
    ("deploy", "deployments"),
    ("ds", "daemonsets"),
    ("ep", "endpoints"),
    ("ev", "events"),
    ("hpa", "horizontalpodautoscalers"),
    ("ing", "ingresses"),
    ("ip", "ipaddresses"),
    ("limits", "limitranges"),
    ("netpol", "networkpolicies"),
    ("no", "nodes"),
    ("ns", "namespaces"),
    ("pc", "priorityclasses"),
    ("pdb", "poddisruptionbudgets"),
    ("po", "pods"),
    ("pv", "persistentvolumes"),
    ("pvc", "persistentvolumeclaims"),
    ("quota", "resourcequotas"),
    ("rc", "replicationcontrollers"),
    ("rs", "replicasets"),
    ("sa", "serviceaccounts"),
    ("sc", "storageclasses"),
    ("sts", "statefulsets"),
    ("svc", "services"),
    ("vac", "volumeattributesclasses"),
];

pub struct Found<'a> {
    pub kind: &'a Kind,
    /// The other apiVersions that have a kind of this name.
    pub elsewhere: Vec<&'a str>,
    /// From the kind down.
    pub path: Vec<Field>,
}

pub fn find<'a>(table: &'a Table, path: &str, api_version: Option<&str>) -> Result<Found<'a>> {
    let (prefix, path) = path.rsplit_once('/').map_or((None, path), |(a, b)| (Some(a), b));
    let mut steps = path.split('.').filter(|step| !step.is_empty());
    let named = kinds_named(table, steps.next().unwrap_or_default())?;
    // An error's path has indexes, as in `containers[0].image`.
    let steps = Vec::from_iter(steps.map(|step| step.split('[').next().unwrap_or(step)));

    let mut kinds = named.clone();
    for wanted in [prefix, api_version].into_iter().flatten() {
        kinds.retain(|kind| kind.api_version.eq_ignore_ascii_case(wanted));
    }
    // Of those that take as many steps for their group, the first is the preferred one.
    let Some(&kind) = kinds.iter().min_by_key(|kind| Reverse(qualifiers(kind, &steps))) else {
        let wanted = Vec::from_iter([prefix, api_version].into_iter().flatten()).join(" and ");
        let versions = Vec::from_iter(named.iter().map(|kind| kind.api_version)).join(", ");
        let name = named[0].name;
        return Err(Failure::input(format!("{name} is not in {wanted:?}, but in {versions}")));
    };
    let others = named.iter().filter(|other| other.name == kind.name);
    let mut elsewhere = Vec::from_iter(others.map(|other| other.api_version));
    elsewhere.retain(|&other| other != kind.api_version);
    Ok(Found { kind, elsewhere, path: walk(table, kind, &steps[qualifiers(kind, &steps)..])? })
}

/// At least one kind, with the one that a server would prefer first.
fn kinds_named<'a>(table: &'a Table, given: &str) -> Result<Vec<&'a Kind>> {
    let short = SHORT_NAMES.iter().find(|(short, _)| short.eq_ignore_ascii_case(given));
    let name = short.map_or(given, |(_, plural)| plural);
    let names = |kind: &Kind| [kind.name, kind.plural].into_iter().filter(|name| !name.is_empty());
    let is_named = |kind: &&Kind| names(kind).any(|own| own.eq_ignore_ascii_case(name));
    let mut kinds = Vec::from_iter(table.kinds.iter().filter(is_named));
    if kinds.is_empty() {
        let advice = nearest(given, table.kinds.iter().flat_map(names));
        let advice = advice.unwrap_or_else(|| "`kubewire kinds` lists them".to_owned());
        return Err(Failure::input(format!("there is no kind {given:?}; {advice}")));
    }
    kinds.sort_by_key(|kind| {
        let (group, version) = kind.group_and_version();
        let stage = ["beta", "alpha"].iter().position(|stage| version.contains(stage));
        (kind.release_mask.leading_zeros(), stage, !group.is_empty(), Reverse(version))
    });
    Ok(kinds)
}

/// How many steps name the kind's group and version, as in `deployments.v1.apps`.
fn qualifiers(kind: &Kind, steps: &[&str]) -> usize {
    let (group, version) = kind.group_and_version();
    let spellings = [format!("{version}.{group}"), group.to_owned()];
    let lengths = spellings.iter().filter_map(|spelling| {
        let parts = Vec::from_iter(spelling.split_terminator('.'));
        let given = steps.get(..parts.len())?;
        given.iter().zip(&parts).all(|(a, b)| a.eq_ignore_ascii_case(b)).then_some(parts.len())
    });
    lengths.max().unwrap_or(0)
}

fn walk(table: &Table, kind: &Kind, steps: &[&str]) -> Result<Vec<Field>> {
    let (mut path, mut place) = (Vec::new(), kind.name.to_owned());
    let mut fields = table.fields_of_kind(kind);
    for step in steps {
        let Some(&field) = fields.iter().find(|field| plain(field.name) == plain(step)) else {
            let advice = match fields.is_empty() {
                true => "it has no fields".to_owned(),
                false => nearest(step, fields.iter().map(|field| field.name))
                    .unwrap_or_else(|| format!("`kubewire explain {place}` lists them")),
            };
            let api_version = kind.api_version;
            let cause = format!("{place} of {api_version} has no field {step:?}; {advice}");
            return Err(Failure::input(cause));
        };
        place += &format!(".{}", field.name);
        fields = table.fields(field.message);
        path.push(field);
    }
    Ok(path)
}

/// What a name has in common in JSON and in Rust.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', '$'], "")
}

/// A question that offers up to three names like this one.
fn nearest<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let given = plain(given);
    let near = names.filter_map(|name| {
        let distance = strsim::damerau_levenshtein(&given, &plain(name));
        let is_part = given.len() >= 4 && plain(name).contains(&given);
        (is_part || distance <= given.len().div_ceil(3)).then_some((distance, name))
    });
    let mut near = Vec::from_iter(near);
    near.sort_unstable();
    near.dedup();
    let names = Vec::from_iter(near.iter().take(3).map(|&(_, name)| name));
    (!names.is_empty()).then(|| format!("did you mean {}?", names.join(" or ")))
}
