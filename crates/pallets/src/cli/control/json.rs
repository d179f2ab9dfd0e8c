//! `control --json`. Each item of a question is read alone, so that a bad one costs no other.

use pallets::control::{Answer, Question};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// It fails only where it can't be known which step is meant.
pub fn question(line: &[u8]) -> Result<Question, String> {
    let line = if line.trim_ascii().is_empty() { b"{}" } else { line };
    let unreadable = |error: serde_json::Error| format!("the question cannot be read, so nothing was done: {error}");
    let object: Map<String, Value> = serde_json::from_slice(line).map_err(unreadable)?;
    let mut question = Question::default();
    for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
        let errors = &mut question.errors;
        match key.as_str() {
            "step" => question.step = serde_json::from_value(value).map_err(unreadable)?,
            "requests" => question.requests = items(&key, value, errors).unwrap_or_default(),
            "cancel" => question.cancel = items(&key, value, errors).unwrap_or_default(),
            "blocked" => question.blocked = items(&key, value, errors),
            "failed" => question.failed = items(&key, value, errors).unwrap_or_default(),
            "where" => question.located = items(&key, value, errors).unwrap_or_default(),
            _ => errors.push(format!("{key:.100} is no key of a question")),
        }
    }
    Ok(question)
}

fn items<T: DeserializeOwned>(key: &str, value: Value, errors: &mut Vec<String>) -> Option<Vec<T>> {
    let Value::Array(items) = value else {
        errors.push(format!("{key} must be a list"));
        return None;
    };
    let read = |item: Value| {
        T::deserialize(&item).map_err(|error| errors.push(format!("{key}: {:.200}: {error}", item.to_string()))).ok()
    };
    Some(items.into_iter().filter_map(read).collect())
}

pub fn line(answer: &Answer) -> String {
    serde_json::to_string(answer).expect("the keys are strings")
}
