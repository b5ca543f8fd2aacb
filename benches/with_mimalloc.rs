//! Times one operation under mimalloc, for the benchmark: `with_mimalloc decode|encode THREADS FILE`.

#[path = "compare/timing.rs"]
mod timing;

use kubewire::api::core::v1::PodList;
use kubewire::{Decoder, Encoder, Format};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, operation, threads, file] = &Vec::from_iter(std::env::args())[..] else {
        return Err("expected an operation, a number of threads and a file".into());
    };
    let (threads, body) = (threads.parse()?, std::fs::read(file)?);
    let decode = || Decoder::new().threads(threads).decode::<PodList>(&body).unwrap();
    timing::warm_up_allocator();
    let micros = if operation == "decode" {
        timing::time(decode)
    } else {
        let (list, encoder) = (decode(), Encoder::new(Format::Protobuf).threads(threads));
        timing::time(|| encoder.to_vec(&list).unwrap())
    };
    println!("{micros}");
    Ok(())
}
