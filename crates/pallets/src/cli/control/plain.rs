//! The plain protocol: the pallets to pick from, and the moves as a plan has them.

use pallets::control::{Answer, Id, NewRequest, Question, Session};
use pallets::Kind;

/// A bad word does not cost the line's other requests. The ids are made from the steps so far.
pub fn question(line: Result<&[u8], String>, session: &Session) -> Question {
    let mut question = Question { errors: line.clone().err().into_iter().collect(), ..Question::default() };
    for (word, number) in
        session.names_in(line.ok().filter(|line| line.trim_ascii() != b"-").unwrap_or_default()).into_iter().zip(1..)
    {
        match word {
            Ok(word) => question.requests.push(NewRequest {
                id: Id::Text(format!("{}.{number}", session.steps() + 1)),
                kind: Kind::Pick,
                pallet: Id::Text(word),
            }),
            Err(cause) => question.errors.push(cause),
        }
    }
    question
}

/// The reader has never seen those ids.
pub fn without_id(error: &str) -> &str {
    error.strip_prefix("request ").and_then(|rest| rest.split_once(": ")).map_or(error, |(_, cause)| cause)
}

pub fn line(answer: &Answer) -> String {
    let moves = Some(answer.moves.join(",")).filter(|moves| !moves.is_empty());
    answer.commands.clone().or(moves).unwrap_or("-".into())
}
