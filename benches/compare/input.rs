//! The lists of pods that the rows work on.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use kubewire::api::core::v1::PodList;
use kubewire::protobuf;

use crate::support::capture;

pub struct Pods {
    /// What its rows' names start with.
    pub name: String,
    /// The list in protobuf.
    pub body: Vec<u8>,
    pub count: usize,
}

impl Pods {
    pub fn captured() -> Pods {
        Pods { name: "500 pods".into(), body: capture("pods-500.pb"), count: 500 }
    }

    /// A PodList in any format, gzipped or not.
    pub fn read(path: &Path) -> Result<Pods, Box<dyn std::error::Error>> {
        let mut bytes = std::fs::read(path)?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let zipped = std::mem::take(&mut bytes);
            MultiGzDecoder::new(&zipped[..]).read_to_end(&mut bytes)?;
        }
        let list: PodList = kubewire::from_slice(&bytes)?;
        if list.items.is_empty() {
            return Err("the list has no pods".into());
        }
        let name = path.file_prefix().unwrap_or_default().display().to_string();
        Ok(Pods { name, body: protobuf::to_vec(&list), count: list.items.len() })
    }

    pub fn time(&self) -> (&'static str, usize) {
        ("µs a pod", self.count)
    }

    pub fn decode(&self) -> PodList {
        protobuf::from_slice(&self.body).unwrap()
    }

    /// The pods over and over, each with a UID of its own.
    pub fn repeated(&self, count: usize) -> PodList {
        let mut list = self.decode();
        list.items = list.items.iter().cycle().take(count).cloned().collect();
        for (index, pod) in list.items.iter_mut().enumerate() {
            pod.metadata.uid = format!("{index:036}").into();
        }
        list
    }

    /// `count` of the pods at even steps, or all of them if there are no more.
    pub fn sample(&self, count: usize) -> PodList {
        let mut list = self.decode();
        let step = (self.count / count).max(1);
        list.items = list.items.into_iter().step_by(step).take(count).collect();
        list
    }
}
