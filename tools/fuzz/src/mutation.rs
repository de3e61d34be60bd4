//! Changing a save or a replay behind its checksums and compression.
//!
//! Most bytes of a body are the names of fields, so most changes are made to a decoded value.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use rmpv::Value;

use crate::container::{deflate, inflate, with_body};

const FLOATS: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::MAX, 1e12, 1e9, 1e6, 65_536.0, 1e3, 1.0, 1e-6, 1e-40, 0.0];
const IDS: [&str; 6] = ["0v1", "1v1", "2v9", "20v1", "4096v1", "16777215v4294967295"];

/// For `fuzz_mutator!`.
pub fn mutate_archive(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    let file = with_body(&data[..size], |body| mutate_encoded(body, random));
    match file.filter(|file| file.len() <= max_size && random.u8(..100) > 0) {
        Some(file) => {
            data[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

fn mutate_bytes(mut bytes: Vec<u8>) -> Vec<u8> {
    let size = bytes.len();
    bytes.resize(size + 64, 0);
    let size = fuzzer_mutate(&mut bytes, size, size + 64);
    bytes.truncate(size);
    bytes
}

fn mutate_encoded(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    let decoded = rmpv::decode::read_value(&mut &bytes[..]).ok();
    let Some(mut value) = decoded.filter(|_| random.u8(..20) > 0) else {
        return mutate_bytes(bytes);
    };
    mutate(&mut value, random);
    bytes.clear();
    rmpv::encode::write_value(&mut bytes, &value).expect("a vector can be written to");
    bytes
}

fn mutate(value: &mut Value, random: &mut Rng) {
    match value {
        _ if random.u8(..100) == 0 => *value = Value::Nil,
        Value::Map(entries) => mutate_map(entries, random),
        Value::Array(items) => mutate_list(items, random),
        Value::Boolean(flag) => *flag = !*flag,
        Value::Integer(old) => *value = whole_number(old.as_u64().unwrap_or(0), random).into(),
        Value::F32(old) => *old = float(*old, random),
        Value::F64(old) => *old = float(*old as f32, random).into(),
        Value::String(text) if text.as_bytes().len() > 8 || random.bool() => {
            *value = String::from_utf8_lossy(&mutate_bytes(text.as_bytes().into())).into();
        }
        // A replay's start is a whole save.
        Value::Binary(bytes) => {
            let save = with_body(bytes, |body| mutate_encoded(body, random));
            *bytes = save.unwrap_or_else(|| mutate_bytes(bytes.clone()));
        }
        _ => {
            *value = match random.u8(..4) {
                0 => whole_number(0, random).into(),
                1 => float(1.0, random).into(),
                _ => IDS[random.usize(..IDS.len())].into(),
            }
        }
    }
}

fn mutate_map(entries: &mut [(Value, Value)], random: &mut Rng) {
    if let [(_, size), (key, Value::Binary(deflated))] = entries
        && key.as_str() == Some("deflated")
        && let Some(commands) = inflate(deflated)
    {
        let commands = mutate_encoded(commands, random);
        (*size, *deflated) = (commands.len().into(), deflate(&commands));
    } else if let Some(index) = choose(entries.iter().map(|(_, value)| value), random) {
        mutate(&mut entries[index].1, random);
    }
}

fn mutate_list(items: &mut Vec<Value>, random: &mut Rng) {
    let Some(index) = choose(items.iter(), random) else { return };
    match random.u8(..24) {
        0 => items.truncate(index),
        1 => _ = items.remove(index),
        2 => items.push(items[index].clone()),
        3 => items.swap(0, index),
        _ => mutate(&mut items[index], random),
    }
}

/// Draws an index, by how much is in each value.
fn choose<'a>(values: impl Iterator<Item = &'a Value>, random: &mut Rng) -> Option<usize> {
    let mut total = 0;
    let replaces = |&(_, weight): &(usize, usize)| {
        total += weight;
        random.usize(..total) < weight
    };
    values.map(variety).enumerate().filter(replaces).map(|(index, _)| index).max()
}

/// About how many different fields a value has. The items of a list are mostly alike.
fn variety(value: &Value) -> usize {
    match value {
        Value::Map(entries) => 1 + entries.iter().map(|(_, value)| variety(value)).sum::<usize>(),
        Value::Array(items) => items.iter().take(16).map(variety).max().unwrap_or(1),
        _ => 1,
    }
}

fn whole_number(old: u64, random: &mut Rng) -> u64 {
    let power = 1 << random.u32(..64);
    [0, old.wrapping_add(1), old.wrapping_sub(1), random.u64(..64), power, power - 1, u64::MAX]
        [random.usize(..7)]
}

fn float(old: f32, random: &mut Rng) -> f32 {
    let size =
        if random.bool() { FLOATS[random.usize(..FLOATS.len())] } else { old * 4.0 * random.f32() };
    if random.u8(..4) == 0 { -size } else { size }
}
