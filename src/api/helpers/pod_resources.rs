//! What a whole pod asks of a node.

use crate::api::core::v1::{
    Container, ContainerRestartPolicy, PodSpec, ResourceName, ResourceRequirements,
};
use crate::error::{Error, Result, Segment, quote, within};
use crate::{Map, Quantity, Str};

/// No sum can then have many more digits. Without a bound, each term could add a thousand.
const MOST_DIGITS: u8 = 100;

impl PodSpec {
    /// Returns what a node must have free to take this pod, as the scheduler sums it.
    ///
    /// ```
    /// let spec: kubewire::api::core::v1::PodSpec = kubewire::json::from_slice(br#"{
    ///     "initContainers": [
    ///         {"restartPolicy": "Always", "resources": {"requests": {"cpu": "100m"}}},
    ///         {"resources": {"requests": {"cpu": "2", "memory": "64Mi"}}}
    ///     ],
    ///     "containers": [{"resources": {"requests": {"cpu": "500m", "memory": "1Gi"}}}]
    /// }"#)?;
    /// let requests = spec.total_requests()?;
    /// assert_eq!([requests["cpu"].as_str(), requests["memory"].as_str()], ["2100m", "1Gi"]);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// For each resource, that is the most that the pod needs at any time: either its containers
    /// and its sidecars together, or one init container and the sidecars that started before it.
    /// The pod's own [`resources`](Self::resources) take the place of that for CPU, memory and huge
    /// pages. The [`overhead`](Self::overhead) comes on top.
    ///
    /// Only the spec counts. While a pod is being resized, the scheduler also looks at what its
    /// status says it still holds. A limit without a request counts as one, since a server makes it
    /// one in each Pod, so a template gives what its pods will request.
    ///
    /// # Errors
    ///
    /// It is an error if a quantity has over 100 digits.
    #[inline]
    pub fn total_requests(&self) -> Result<Map<Quantity>> {
        let mut total = self.peak(Side::Requests)?;
        self.use_pod_level(&mut total, Side::Requests)?;
        for (name, limit) in self.pod_level(Side::Limits)? {
            total.entry(name).or_insert_with(|| limit.clone());
        }
        for (name, overhead) in summable(self.checked_overhead()?) {
            add(&mut total, name, overhead);
        }
        Ok(total)
    }

    /// Returns the limits of the whole pod, summed as its [requests](Self::total_requests) are.
    ///
    /// If any container has no limit for CPU or for memory, then neither has the pod, unless its
    /// own [`resources`](Self::resources) set one. The overhead raises a limit, but makes none.
    ///
    /// # Errors
    ///
    /// It is an error if a quantity has over 100 digits.
    #[inline]
    pub fn total_limits(&self) -> Result<Map<Quantity>> {
        let mut total = self.peak(Side::Limits)?;
        for name in [ResourceName::CPU, ResourceName::MEMORY] {
            let is_unlimited =
                |it: &Container| it.resources.limits.get(name).is_none_or(Quantity::is_zero);
            if self.init_containers.iter().chain(&self.containers).any(is_unlimited) {
                total.remove(name);
            }
        }
        self.use_pod_level(&mut total, Side::Limits)?;
        for (name, overhead) in self.checked_overhead()? {
            if let Some(limit) = total.get_mut(name).filter(|limit| !limit.is_zero()) {
                *limit += overhead;
            }
        }
        Ok(total)
    }

    /// The most that the containers have at one time.
    #[inline]
    fn peak(&self, side: Side) -> Result<Map<Quantity>> {
        let amounts = |list: &str, index: usize, resources| {
            let place = |e: Error| e.within(Segment::Index(index)).within(Segment::field(list));
            let own = side.of(resources).map_err(place)?;
            let limits = Side::Limits.of(resources).map_err(place)?;
            let implied =
                summable(limits).filter(move |(name, _)| !own.contains_key(name.as_str()));
            Ok::<_, Error>(summable(own).chain(implied))
        };
        let (mut running, mut sidecars, mut starting) = (Map::new(), Map::new(), Map::new());
        for (index, container) in self.containers.iter().enumerate() {
            for (name, amount) in amounts("containers", index, &container.resources)? {
                add(&mut running, name, amount);
            }
        }
        for (index, container) in self.init_containers.iter().enumerate() {
            let is_sidecar =
                container.restart_policy.as_deref() == Some(ContainerRestartPolicy::ALWAYS);
            // A resource that it does not name stays at a level that is already counted.
            for (name, amount) in amounts("initContainers", index, &container.resources)? {
                let level = if is_sidecar {
                    add(&mut running, name, amount);
                    add(&mut sidecars, name, amount).clone()
                } else {
                    sidecars.get(name).map_or_else(|| amount.clone(), |others| amount + others)
                };
                raise(&mut starting, name, &level);
            }
        }
        starting.iter().for_each(|(name, level)| raise(&mut running, name, level));
        Ok(running)
    }

    #[inline]
    fn use_pod_level(&self, total: &mut Map<Quantity>, side: Side) -> Result<()> {
        total.extend(self.pod_level(side)?.map(|(name, amount)| (name.clone(), amount.clone())));
        Ok(())
    }

    /// The pod's own amounts, of the resources that a pod can have them for.
    #[inline]
    fn pod_level(&self, side: Side) -> Result<impl Iterator<Item = (&Str, &Quantity)>> {
        let amounts = self.resources.as_deref().map(|it| side.of(it)).transpose()?;
        Ok(amounts.into_iter().flatten().filter(|(name, _)| {
            matches!(name.as_str(), ResourceName::CPU | ResourceName::MEMORY)
                || name.starts_with(ResourceName::HUGEPAGES_PREFIX)
        }))
    }

    #[inline]
    fn checked_overhead(&self) -> Result<&Map<Quantity>> {
        checked(&self.overhead, "overhead")
    }
}

#[derive(Clone, Copy)]
enum Side {
    Requests,
    Limits,
}

impl Side {
    #[inline]
    fn of(self, resources: &ResourceRequirements) -> Result<&Map<Quantity>> {
        let amounts = match self {
            Side::Requests => checked(&resources.requests, "requests"),
            Side::Limits => checked(&resources.limits, "limits"),
        };
        amounts.map_err(within("resources"))
    }
}

#[inline]
fn checked<'a>(amounts: &'a Map<Quantity>, field: &str) -> Result<&'a Map<Quantity>> {
    let is_huge = |amount: &Quantity| {
        amount.as_str().len() > MOST_DIGITS.into()
            || amount.to_f64().abs() >= 10_f64.powi(MOST_DIGITS.into())
    };
    let Some((name, amount)) = amounts.iter().find(|(_, amount)| is_huge(amount)) else {
        return Ok(amounts);
    };
    let amount = quote(amount.as_str().as_bytes());
    let error = Error::invalid_value(format_args!("{amount} has over {MOST_DIGITS} digits"));
    Err(error.within(Segment::Key(name.clone())).within(Segment::field(field)))
}

/// Swap and process IDs are capped, but never set aside.
#[inline]
pub(crate) fn summable(amounts: &Map<Quantity>) -> impl Iterator<Item = (&Str, &Quantity)> {
    amounts.iter().filter(|(name, _)| !matches!(name.as_str(), "swap" | "pids"))
}

#[inline]
fn add<'a>(sums: &'a mut Map<Quantity>, name: &Str, amount: &Quantity) -> &'a Quantity {
    sums.entry(name).and_modify(|sum| *sum += amount).or_insert_with(|| amount.clone())
}

#[inline]
fn raise(peaks: &mut Map<Quantity>, name: &Str, level: &Quantity) {
    if peaks.get(name).is_none_or(|peak| peak < level) {
        peaks.insert(name, level.clone());
    }
}
