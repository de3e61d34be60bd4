//! The kinds of controller that a world has, and its tiers.

use std::any::Any;
use std::sync::Arc;

use crate::control::erased::Kind;
use crate::control::kinds::{PolicyController, built_in};
use crate::control::schedule::Tiers;
use crate::model::limits::{CONTROLLERS, NAME_BYTES};
use crate::model::{ControllerId, Error, Lod, Order, Refusal, Result, nearest_name};
use crate::store::Digest;

#[derive(Debug)]
pub(crate) struct Registry {
    /// By id.
    pub(super) kinds: Vec<Arc<dyn Kind>>,
    /// Of each kind's name and version.
    pub(super) digests: Vec<u64>,
    pub(super) tiers: Tiers,
}

impl Registry {
    /// How many built-in kinds have a constant of [`ControllerId`]. A further one is found by its
    /// name, since an earlier save may have given its id to a custom kind.
    pub const FIXED_IDS: usize = 4;

    /// The kinds that have constants, the host's, and then `policy`, unless the host's have taken its name or its room.
    pub fn with_built_in(custom: Vec<Arc<dyn Kind>>) -> Result<Vec<Arc<dyn Kind>>> {
        let mut kinds = built_in();
        for kind in custom {
            let name = kind.name();
            if name.is_empty()
                || name.len() > NAME_BYTES
                || kinds.iter().any(|other| other.name() == name)
            {
                let expected = format_args!("1 to {NAME_BYTES} bytes, and no other controller's");
                return Err(Error::invalid(
                    "a controller's name",
                    format_args!("`{name}`"),
                    expected,
                ));
            }
            if kinds.len() == CONTROLLERS {
                return Err(Error::Full { what: "kinds of controller", limit: CONTROLLERS });
            }
            kinds.push(kind);
        }
        let policy: Arc<dyn Kind> = Arc::new(PolicyController);
        if kinds.len() < CONTROLLERS && kinds.iter().all(|kind| kind.name() != policy.name()) {
            kinds.push(policy);
        }
        Ok(kinds)
    }

    /// `kinds` are those of [`Self::with_built_in`], in id order.
    pub fn new(kinds: Vec<Arc<dyn Kind>>, lod: &Lod, tick_rate: f32) -> Result<Self> {
        lod.check()?;
        let digest = |kind: &Arc<dyn Kind>| {
            let mut digest = Digest::new(b"kind    ");
            digest.add_serialised(&(kind.name(), kind.version()));
            digest.finish()
        };
        Ok(Self {
            digests: kinds.iter().map(digest).collect(),
            kinds,
            tiers: Tiers::new(lod, tick_rate),
        })
    }

    /// The kinds that the host registered, in id order.
    pub fn custom(&self) -> Vec<Arc<dyn Kind>> {
        let is_custom = |kind: &&Arc<dyn Kind>| !(&***kind as &dyn Any).is::<PolicyController>();
        self.kinds.iter().skip(Self::FIXED_IDS).filter(is_custom).cloned().collect()
    }

    /// By id.
    pub fn kinds(&self) -> &[Arc<dyn Kind>] {
        &self.kinds
    }

    pub fn id(&self, name: &str) -> Result<ControllerId> {
        let names = || self.kinds.iter().map(|kind| kind.name());
        let index = names().position(|known| known == name);
        index
            .map(|index| ControllerId(index as u8))
            .ok_or_else(|| Error::unknown("controller", name, names()))
    }

    pub fn name(&self, id: ControllerId) -> Option<&str> {
        self.kinds.get(id.index()).map(|kind| kind.name())
    }

    pub fn check(&self, id: ControllerId) -> Result<()> {
        if usize::from(id.0) < self.kinds.len() {
            return Ok(());
        }
        let expected = format_args!("one of this world's {} controllers", self.kinds.len());
        Err(Error::invalid("the controller's id", id.0, expected))
    }

    #[cold]
    pub fn explain(&self, kind: u8, order: &Order, refusal: Refusal) -> Error {
        let reason = match refusal {
            Refusal::Needs(what) => format!("it needs {what}"),
            Refusal::Unknown(known) => match nearest_name(&order.name, known.iter().copied()) {
                Some(nearest) => format!("it has no such order; did you mean `{nearest}`?"),
                None if known.is_empty() => "it has no such order".into(),
                None => format!("its orders are `{}`", known.join("`, `")),
            },
        };
        let controller = self.kinds[usize::from(kind)].name().into();
        Error::OrderRefused { controller, order: order.name.to_string(), reason }
    }
}
