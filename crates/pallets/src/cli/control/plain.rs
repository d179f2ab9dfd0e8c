//! The plain protocol: the pallets to pick from, and the moves as a plan has them.

use super::json::letters;
use itertools::Itertools;
use pallets::control::{Events, Id, Request};
use pallets::{Controller, Kind};

/// Makes a step, and returns its line and its errors. A bad word does not cost the line's other requests.
pub fn answer(line: Result<&[u8], String>, controller: &mut Controller) -> (String, Vec<String>) {
    let words = match line {
        Ok(line) if line.trim_ascii() == b"-" => Vec::new(),
        Ok(line) => controller.names_in(line),
        Err(cause) => vec![Err(cause)],
    };
    let (names, mut errors): (Vec<String>, Vec<String>) = words.into_iter().partition_result();
    let step = controller.steps();
    let request = |(number, name)| Request::new(Id::Text(format!("{step}.{number}")), Kind::Pick, name);
    let requests = names.into_iter().enumerate().map(request).collect();
    let report = controller.step(Events { requests, ..Events::default() });
    errors.extend(report.errors.into_iter().map(|refusal| refusal.cause));
    let moves = (!report.moves.is_empty()).then(|| report.moves.iter().join(","));
    (letters(&report.commands).or(moves).unwrap_or("-".into()), errors)
}
