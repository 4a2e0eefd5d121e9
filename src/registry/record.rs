//! An entry's fields as JSON.

use serde_json::Value;

use super::Registry;

/// An entry's fields as its schema types them, with its path and where its chain ends.
pub fn record(registry: &Registry, index: usize) -> serde_json::Map<String, Value> {
    let entry = &registry.entries[index];
    let mut record = match registry
        .policy
        .schema
        .read(&entry.front.root, &mut |_, _| {})
    {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    record.insert("path".into(), entry.path().into());
    if registry.live(index) != index {
        record.insert(
            "live_successor".into(),
            registry.entries[registry.live(index)].id().into(),
        );
    }
    record
}
