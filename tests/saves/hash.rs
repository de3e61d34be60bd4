//! The hash covers all that a save holds of a world.

use std::collections::BTreeMap;

use rmpv::Value;

use crate::file::File;
use crate::tour;

/// Values close enough to a sound one that most of them are sound too. `others` are of the same field.
fn neighbours(value: &Value, others: Vec<Value>) -> Vec<Value> {
    let near = match value {
        Value::Boolean(flag) => vec![(!flag).into()],
        Value::F32(number) => [number.next_up(), number.next_down()].map(Value::F32).into(),
        Value::F64(number) => [number.next_up(), number.next_down()].map(Value::F64).into(),
        Value::Integer(number) => {
            let near =
                number.as_u64().into_iter().flat_map(|n| [n.checked_add(1), n.checked_sub(1)]);
            near.flatten().map(Value::from).collect()
        }
        Value::String(text) => vec![format!("{}1", text.as_str().unwrap()).into()],
        Value::Array(items) if !items.is_empty() => vec![items[..items.len() - 1].to_vec().into()],
        _ => Vec::new(),
    };
    let is_leaf = !matches!(value, Value::Array(_) | Value::Map(_));
    near.into_iter().chain(others.into_iter().find(|other| is_leaf && other != value)).collect()
}

#[test]
fn changing_any_saved_field_changes_the_hash() {
    let (mut tried, mut missed) = (0, BTreeMap::new());
    for tick in [20, 40] {
        let sound = tour::at(tick).world().save().unwrap();
        let hash = tour::builder().load(&sound).unwrap().state_hash();
        // Of earlier rules, so that the hash which it states is not checked.
        let mut file = File { rules: 0, ..File::read(&sound) };
        for (shape, paths) in
            file.paths().into_iter().filter(|(shape, _)| shape.starts_with("world."))
        {
            // These are only drawn, and a headless world does not keep them.
            let drawn = ["flight.frame_before", "from", "point", "target_radius"];
            let field = shape.strip_prefix("world.missiles.missiles.live.*.").unwrap_or_default();
            if drawn.iter().any(|name| field.starts_with(name)) {
                continue;
            }
            let others = paths.iter().take(20).map(|path| file.at(path).clone()).collect();
            let path = &paths[if tick == 20 { 0 } else { paths.len() - 1 }];
            let original = file.at(path).clone();
            for value in neighbours(&original, others) {
                *file.at(path) = value.clone();
                let Ok(world) = tour::builder().load(&file.write()) else { continue };
                tried += 1;
                // Loading may put a value right, and then it is the same world.
                if world.state_hash() == hash && world.save().unwrap() != sound {
                    missed.insert(shape.clone(), format!("{path} = {:.40}", value.to_string()));
                }
                break;
            }
            *file.at(path) = original;
        }
    }
    assert!(missed.is_empty(), "{:#?}", missed.values());
    assert!(tried > 1000, "{tried}");
}
