//! Custom controllers and their state.

use std::collections::BTreeMap;

use enfilade::{Controller, Error, Order, Pawn, SaveFault, Unit, Vec3, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::fault;
use crate::tour::{self, Pacer};

/// Gives each pawn this state.
struct Keeper<S>(S);

impl<S: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static> Controller
    for Keeper<S>
{
    type State = S;

    fn name(&self) -> &str {
        "keeper"
    }

    fn constructed(&self, _: &mut Pawn, state: &mut S) {
        state.clone_from(&self.0);
    }
}

fn with_a_pawn(kind: impl Controller) -> (World, enfilade::UnitId) {
    let name = kind.name().to_owned();
    let mut world = World::builder().controller(kind).build().unwrap();
    let pawn =
        world.spawn(Unit::at(Vec3::ZERO).controller(world.controller(&name).unwrap())).unwrap();
    (world, pawn)
}

#[test]
fn a_kind_that_is_missing_or_of_another_version_is_named() {
    let save = with_a_pawn(Pacer(3)).0.save().unwrap();
    let missing = fault(World::builder().load(&save));
    assert!(matches!(missing, SaveFault::MissingController { name, .. } if name == "pacer"));
    assert_eq!(
        fault(tour::builder().load(&save)).to_string(),
        "it needs version 3 of the controller `pacer`, not version 1"
    );
}

#[test]
fn kinds_keep_their_ids_whatever_the_order_of_the_builder_s() {
    let (mut world, pawn) = with_a_pawn(Pacer(1));
    world.order(pawn, &Order::named("mark").amount(2.5)).unwrap();
    let builder = World::builder().controller(Keeper(0_u8)).controller(Pacer(1));
    let loaded = builder.load(&world.save().unwrap()).unwrap();
    assert_eq!(loaded.controller("pacer"), world.controller("pacer"));
    assert!(loaded.controller("keeper").is_ok());
    assert_eq!(loaded.controller_state::<Pacer>(pawn).unwrap().marks, [(pawn, 2.5)]);
}

#[test]
fn numbers_keep_their_bits() {
    let odd = [-0.0, f32::INFINITY, f32::NEG_INFINITY, f32::from_bits(0x7fc0_1234), 1.0e-44];
    let state = (odd, 0.1_f64, u64::MAX, i128::MIN);
    let (world, pawn) = with_a_pawn(Keeper(state));
    let loaded = World::builder().controller(Keeper(state)).load(&world.save().unwrap()).unwrap();
    let found = loaded.controller_state::<Keeper<([f32; 5], f64, u64, i128)>>(pawn).unwrap();
    assert_eq!(
        (found.0.map(f32::to_bits), found.1, found.2, found.3),
        (odd.map(f32::to_bits), 0.1, u64::MAX, i128::MIN)
    );
}

#[test]
fn a_state_can_have_any_shape_that_serde_knows() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Marker;
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        One { value: i16 },
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Bare,
        Wrapping(Option<Box<Shape>>),
        Small((), Marker, char, bool, Tagged),
        Whole([i64; 5], [u64; 5], u128),
        Long { texts: Vec<String>, map: BTreeMap<u32, Vec<u8>> },
    }

    // Each width of a number and of a length has a marker of its own.
    let lengths = [3, 200, 300, 70_000];
    let state = vec![
        Shape::Wrapping(Some(Box::new(Shape::Bare))),
        Shape::Wrapping(None),
        Shape::Small((), Marker, 'é', true, Tagged::One { value: -7 }),
        Shape::Whole([-1, -99, -999, -99_999, i64::MIN], [1, 199, 999, 99_999, 1 << 40], u128::MAX),
        Shape::Long {
            texts: lengths.map(|length| "x".repeat(length)).into(),
            map: lengths.map(|length| (length as u32, vec![7; length])).into(),
        },
        Shape::Long { texts: vec![], map: (0..70_000).map(|key| (key, vec![])).collect() },
    ];
    let (world, pawn) = with_a_pawn(Keeper(state.clone()));
    let builder = World::builder().controller(Keeper(Vec::<Shape>::new()));
    let loaded = builder.load(&world.save().unwrap()).unwrap();
    assert!(loaded.controller_state::<Keeper<Vec<Shape>>>(pawn) == Some(&state));
}

#[test]
fn a_state_can_be_far_larger_in_memory_than_in_the_file() {
    let state = vec![None::<[u64; 32]>; 100_000];
    let (world, pawn) = with_a_pawn(Keeper(state.clone()));
    let builder = World::builder().controller(Keeper(state[..0].to_vec()));
    let loaded = builder.load(&world.save().unwrap()).unwrap();
    assert!(loaded.controller_state::<Keeper<Vec<Option<[u64; 32]>>>>(pawn) == Some(&state));
}

#[test]
fn a_state_that_would_not_come_back_is_refused_when_it_is_saved() {
    let error = with_a_pawn(Keeper(Some(None::<u8>))).0.save().unwrap_err();
    assert!(
        matches!(error, Error::Unsavable(_))
            && error.to_string().contains("`keeper` state of unit 0v1")
    );
}

#[test]
fn a_state_of_another_shape_is_refused() {
    let save = with_a_pawn(Keeper(String::from("text"))).0.save().unwrap();
    assert!(
        fault(World::builder().controller(Keeper(0_u8)).load(&save))
            .to_string()
            .contains("pawn 0v1")
    );
}
