//! Comparing JSON with what a release gave: by shape and meaning, not by wording.

use serde_json::{Map, Value};

/// Keys that hold prose or scores wherever they appear. Only their types are held.
const FREE: [&str; 20] = [
    "actions",
    "advisory",
    "defaultConfiguration",
    "description",
    "detail",
    "error",
    "explanation",
    "fullDescription",
    "help",
    "markdown",
    "matched",
    "message",
    "next",
    "note",
    "notices",
    "reason",
    "ruleIndex",
    "score",
    "shortDescription",
    "summary",
];
/// Lists that may gain items, in any order.
const GROWING: [&str; 4] = ["created", "findings", "kept", "rules"];

/// How much of a recorded value is held.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// Its keys, types and values.
    Value,
    /// Its keys and types.
    Type,
    /// Its keys and types where there is anything, since another guess may have other parts.
    Guess,
}

/// Each way in which `current` would break a reader of `recorded`. `free` names more keys whose values may change.
pub fn breaks(recorded: &Value, current: &Value, free: &[&str]) -> Vec<String> {
    Comparison { free }.values("", recorded, current, Hold::Value)
}

/// Fails with every break, so that one run shows them all.
#[track_caller]
pub fn assert_none(what: impl std::fmt::Display, breaks: &[String]) {
    assert!(breaks.is_empty(), "{what}:\n  {}", breaks.join("\n  "));
}

struct Comparison<'a> {
    free: &'a [&'a str],
}

impl Comparison<'_> {
    fn values(&self, at: &str, recorded: &Value, current: &Value, hold: Hold) -> Vec<String> {
        match (recorded, current) {
            (Value::Object(recorded), Value::Object(current)) => {
                self.objects(at, recorded, current, hold)
            }
            (Value::Array(recorded), Value::Array(current)) => {
                self.lists(at, recorded, current, hold)
            }
            _ if is_kept(recorded, current, hold) => Vec::new(),
            _ => vec![format!("{at} was {recorded}, and is {current}")],
        }
    }

    fn objects(
        &self,
        at: &str,
        recorded: &Map<String, Value>,
        current: &Map<String, Value>,
        hold: Hold,
    ) -> Vec<String> {
        let mut breaks = Vec::new();
        for (key, old) in recorded {
            let at = format!("{at}/{key}");
            let is_free = FREE.contains(&key.as_str()) || self.free.contains(&key.as_str());
            let hold = if is_free && hold == Hold::Value {
                Hold::Type
            } else {
                hold
            };
            match current.get(key) {
                Some(new) => breaks.extend(self.values(&at, old, new, hold)),
                None => breaks.push(format!("{at} is gone")),
            }
        }
        breaks
    }

    fn lists(&self, at: &str, recorded: &[Value], current: &[Value], hold: Hold) -> Vec<String> {
        let key = at.rsplit('/').next().unwrap_or_default();
        if key == "hits" {
            return self.hits(at, recorded, current, hold);
        }
        if key == "closest" || hold == Hold::Guess {
            return self.guesses(at, recorded, current);
        }
        if GROWING.contains(&key) || hold == Hold::Type {
            return self.in_any_order(at, recorded, current, hold);
        }
        self.in_order(at, recorded, current, hold)
    }

    fn in_order(&self, at: &str, recorded: &[Value], current: &[Value], hold: Hold) -> Vec<String> {
        if recorded.len() != current.len() {
            return vec![format!(
                "{at} had {} items, and has {}",
                recorded.len(),
                current.len()
            )];
        }
        let mut breaks = Vec::new();
        for (index, old) in recorded.iter().enumerate() {
            breaks.extend(self.values(&format!("{at}/{index}"), old, &current[index], hold));
        }
        breaks
    }

    /// A recorded item that is not found is reported against the item most like it.
    fn in_any_order(
        &self,
        at: &str,
        recorded: &[Value],
        current: &[Value],
        hold: Hold,
    ) -> Vec<String> {
        let mut breaks = Vec::new();
        for (index, old) in recorded.iter().enumerate() {
            let at = format!("{at}/{index}");
            match current
                .iter()
                .map(|new| self.values(&at, old, new, hold))
                .min_by_key(Vec::len)
            {
                Some(fewest) => breaks.extend(fewest),
                None => breaks.push(format!("{at} is gone")),
            }
        }
        breaks
    }

    /// Strong hits are answers. The rest are guesses.
    fn hits(&self, at: &str, recorded: &[Value], current: &[Value], hold: Hold) -> Vec<String> {
        let mut breaks = self.in_order(
            &format!("{at}/strong"),
            &strong(recorded),
            &strong(current),
            hold,
        );
        breaks.extend(self.guesses(at, recorded, current));
        breaks
    }

    fn guesses(&self, at: &str, recorded: &[Value], current: &[Value]) -> Vec<String> {
        let Some(model) = recorded.first() else {
            return Vec::new();
        };
        let mut breaks = Vec::new();
        for (index, new) in current.iter().enumerate() {
            breaks.extend(self.values(&format!("{at}/{index}"), model, new, Hold::Guess));
        }
        breaks
    }
}

fn strong(hits: &[Value]) -> Vec<Value> {
    hits.iter()
        .filter(|hit| hit["confidence"] == "strong")
        .cloned()
        .collect()
}

fn is_kept(recorded: &Value, current: &Value, hold: Hold) -> bool {
    let is_same_type = std::mem::discriminant(recorded) == std::mem::discriminant(current);
    match hold {
        Hold::Value => recorded == current,
        Hold::Type => is_same_type || recorded.is_null(),
        Hold::Guess => is_same_type || recorded.is_null() || current.is_null(),
    }
}

mod tests {
    use serde_json::json;

    use super::*;

    fn compare(recorded: Value, current: Value) -> Vec<String> {
        breaks(&recorded, &current, &[])
    }

    #[test]
    fn an_added_key_is_no_break() {
        assert_none(
            "adding",
            &compare(
                json!({"entry": {"id": 1}}),
                json!({"entry": {"id": 1, "source": "a"}}),
            ),
        );
    }

    #[test]
    fn a_lost_key_is_a_break_even_if_it_was_null() {
        assert_eq!(
            compare(
                json!({"results": [{"entry": null}]}),
                json!({"results": [{}]})
            ),
            ["/results/0/entry is gone"]
        );
    }

    #[test]
    fn a_changed_value_is_a_break() {
        assert_eq!(
            compare(json!({"entries": 5}), json!({"entries": 4})),
            ["/entries was 5, and is 4"]
        );
    }

    #[test]
    fn prose_may_be_reworded() {
        assert_none(
            "rewording",
            &compare(json!({"message": "a"}), json!({"message": "b"})),
        );
    }

    #[test]
    fn prose_keeps_its_type() {
        assert_eq!(
            compare(json!({"message": "a"}), json!({"message": null})),
            [r#"/message was "a", and is null"#]
        );
    }

    #[test]
    fn a_caller_can_free_a_key() {
        assert_none(
            "freeing",
            &breaks(&json!({"path": "a"}), &json!({"path": "b"}), &["path"]),
        );
    }

    #[test]
    fn a_notice_may_not_vanish() {
        assert_eq!(
            compare(json!({"notices": ["stale"]}), json!({"notices": []})),
            ["/notices/0 is gone"]
        );
    }

    #[test]
    fn results_keep_their_order() {
        assert_eq!(
            compare(json!({"results": [1, 2]}), json!({"results": [2, 1]})).len(),
            2
        );
    }

    #[test]
    fn results_keep_their_number() {
        assert_eq!(
            compare(json!({"results": [1]}), json!({"results": [1, 2]})),
            ["/results had 1 items, and has 2"]
        );
    }

    #[test]
    fn rules_may_be_added_and_moved() {
        assert_none(
            "growing",
            &compare(
                json!({"rules": ["a", "b"]}),
                json!({"rules": ["c", "b", "a"]}),
            ),
        );
    }

    #[test]
    fn a_lost_rule_is_a_break() {
        assert_eq!(
            compare(json!({"rules": ["a", "b"]}), json!({"rules": ["a", "c"]})).len(),
            1
        );
    }

    fn hit(id: &str, confidence: &str) -> Value {
        json!({"hits": [{"id": id, "confidence": confidence}]})
    }

    #[test]
    fn a_guess_may_change() {
        assert_none("guessing", &compare(hit("a", "weak"), hit("b", "weak")));
    }

    #[test]
    fn a_guess_keeps_its_keys() {
        assert_eq!(
            compare(hit("a", "weak"), json!({"hits": [{"confidence": "weak"}]})),
            ["/hits/0/id is gone"]
        );
    }

    #[test]
    fn a_strong_hit_may_not_change_or_weaken() {
        assert_eq!(compare(hit("a", "strong"), hit("b", "strong")).len(), 1);
        assert_eq!(compare(hit("a", "strong"), hit("a", "weak")).len(), 1);
    }
}
