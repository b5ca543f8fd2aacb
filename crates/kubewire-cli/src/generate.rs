//! `kubewire generate`.

use std::path::{Path, PathBuf};

use kubewire::arbitrary::{Generator, valid, wild};
use kubewire::{Encoder, Format, Object, Release};

use crate::explain::kinds_named;
use crate::failure::{Failure, Result, name_of};
use crate::format::FormatName;
use crate::output::Output;

/// Generate objects that a server accepts, or wild ones for a codec
#[derive(clap::Args)]
pub struct Options {
    /// A kind, such as Pod or deployments.v1.apps
    kind: String,

    /// The group and version of the kind [default: the most stable that the release has]
    #[arg(long, value_name = "GROUP/VERSION")]
    api_version: Option<String>,

    /// How many objects to write
    #[arg(long, short = 'n', default_value_t = 1)]
    count: u64,

    /// The same seed gives the same objects
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Set only the fields that this release has
    #[arg(long, value_name = "RELEASE", default_value_t = Release::NEWEST)]
    kubernetes: Release,

    /// Make objects of any kind that are right only on the wire
    #[arg(long)]
    wild: bool,

    /// The format to write [default: yaml]
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
    to: Option<FormatName>,

    /// Write to this file
    #[arg(short, long, value_name = "FILE", requires = "to")]
    output: Option<PathBuf>,

    /// Write each object to this directory, as a file in every format
    #[arg(long, value_name = "DIR", conflicts_with_all = ["to", "output"])]
    corpus: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result {
    let generator = generator(options)?;
    // The first is the seed itself, as in the library. Those of the next seed are all others.
    let seeds = (0..options.count).map(|index| options.seed.wrapping_add(index << 32));
    let objects = seeds.map(|seed| generator.seeded(seed)).enumerate();
    if let Some(folder) = &options.corpus {
        std::fs::create_dir_all(folder).map_err(|error| Failure::Output(name_of(folder), error))?;
        return objects.into_iter().try_for_each(|(index, object)| {
            write_files(folder, &format!("{}-{index}", options.seed), &object)
        });
    }
    let (format, mut output) = (
        options.to.map_or(Format::Yaml, Format::from),
        Output::create(options.output.as_deref().unwrap_or(Path::new("-")))?,
    );
    output.check_takes(format)?;
    for (index, object) in objects {
        if format == Format::Yaml && index > 0 {
            output.buffer.extend(b"---\n");
        }
        Encoder::new(format).append(&mut output.buffer, &object)?;
        output.flush_if_full()?;
    }
    output.commit()
}

fn generator(options: &Options) -> Result<Generator<Object>> {
    let (kinds, release) =
        (kinds_named(&options.kind, options.api_version.as_deref())?, options.kubernetes);
    let is_served = |kind: &&kubewire::Kind| {
        kind.default_object().missing_in(release).is_ok_and(|it| it.is_empty())
    };
    let Some(&kind) = kinds.iter().find(is_served) else {
        let names = Vec::from_iter(kinds.iter().map(|it| format!("{it:?}"))).join(" or ");
        return Err(Failure::input(format!("Kubernetes {release} does not serve {names}")));
    };
    let generator = if options.wild { wild() } else { valid() }.release(release);
    generator.of_kind(kind).ok_or_else(|| {
        Failure::input(format!("the rules of {kind:?} are not known, so only --wild can make it"))
    })
}

fn write_files(folder: &Path, number: &str, object: &Object) -> Result {
    let formats = [
        (Format::Protobuf, "pb"),
        (Format::Json, "json"),
        (Format::Yaml, "yaml"),
        (Format::Cbor, "cbor"),
    ];
    for (format, extension) in formats {
        let path = folder.join(format!("{}-{number}.{extension}", object.kind().to_lowercase()));
        let bytes = Encoder::new(format).to_vec(object)?;
        std::fs::write(&path, bytes).map_err(|error| Failure::Output(name_of(&path), error))?;
    }
    Ok(())
}
