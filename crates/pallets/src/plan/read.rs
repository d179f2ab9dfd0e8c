//! Reads a plan move by move, from its text or from the JSON that the planner writes.

use super::Move;
use crate::rules::{Command, LETTERS};
use crate::text::{decoded, Word, Words};
use grid::{Heading, InputError};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;
use std::io::{self, BufRead, Read};

/// A move as a plan has it: it may name any cell, and leave its heading out.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub number: u64,
    pub heading: Option<Heading>,
    /// `None` in JSON, which the planner writes on one line.
    pub line: Option<u64>,
}

/// How an instance's plans are written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    Moves,
    Steps,
    Commands,
}

pub(crate) enum Item {
    /// Some or all of a step's, with their line.
    Commands(Vec<Command>, Option<u64>),
    Move(Written),
    /// Under `Motion:`, the end of a line or of a list in JSON. Without moves before it, it is a step that moves nothing.
    EndOfStep,
}

impl Written {
    pub fn parse(word: &[u8]) -> Result<Written, String> {
        let letter = word.last().and_then(|last| LETTERS.iter().position(|letter| last.eq_ignore_ascii_case(letter)));
        let digits = &word[..word.len() - usize::from(letter.is_some())];
        let digits = std::str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'));
        match digits.and_then(|digits| digits.parse().ok()) {
            Some(number) => Ok(Written { number, heading: letter.map(|index| Heading::ALL[index]), line: None }),
            None => Err(format!("a move is a cell's number and N, S, E or W, not {}", grid::quoted(word))),
        }
    }
}

impl Item {
    fn parse(word: &str, notation: Notation, line: Option<u64>) -> Result<Item, String> {
        if notation != Notation::Commands {
            return Written::parse(word.as_bytes()).map(|written| Item::Move(Written { line, ..written }));
        }
        let commands =
            word.chars().map(Command::of).collect::<Option<_>>().map(|commands| Item::Commands(commands, line));
        commands.ok_or_else(|| {
            format!("a step has one of N, S, E, W, U, D, T and - for each robot, not {}", grid::quoted(word.as_bytes()))
        })
    }
}

impl From<Move> for Written {
    fn from(made: Move) -> Written {
        Written { number: made.cell as u64, heading: Some(made.heading), line: None }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.heading.map_or(Ok(()), |heading| write!(f, "{}", char::from(LETTERS[heading as usize])))
    }
}

/// What the taker of the moves says to each.
pub(crate) enum Taken {
    GoOn,
    Enough,
    /// The plan can't be used, for this cause.
    Refused(String),
}

/// Passes on the moves as they are read, so that memory does not follow the plan's length.
pub(crate) fn read_moves(
    source: impl Read,
    notation: Notation,
    mut take: impl FnMut(Item) -> Taken,
) -> Result<(), InputError> {
    let mut source = decoded(source);
    let unreadable = |error: io::Error| InputError { line: 1, cause: format!("cannot read the input: {error}") };
    let is_json = source.fill_buf().map_err(unreadable)?.trim_ascii_start().starts_with(b"{");
    if is_json {
        return read_json(source, notation, &mut take);
    }
    let mut words = Words::new(source);
    let mut word = Word::default();
    // The line of the step that is being read, and whether it is `-`.
    let mut step: Option<(u64, bool)> = None;
    loop {
        let has_word = words.read(&mut word)?;
        let is_idle = notation == Notation::Steps && word.text == "-";
        let has_ended = step.take_if(|&mut (line, _)| !has_word || line != word.line).is_some();
        if has_word && step.is_some_and(|(_, was_idle)| was_idle || is_idle) {
            return Err(word.error("a step that moves nothing is - on a line of its own"));
        }
        step = (notation != Notation::Moves).then_some((word.line, is_idle));
        let made = (has_word && !is_idle)
            .then(|| Item::parse(&word.text, notation, Some(word.line)).map_err(|cause| word.error(cause)));
        for item in has_ended.then_some(Ok(Item::EndOfStep)).into_iter().chain(made) {
            match take(item?) {
                Taken::GoOn => {}
                Taken::Enough => return Ok(()),
                Taken::Refused(cause) => return Err(word.error(cause)),
            }
        }
        if !has_word {
            return Ok(());
        }
    }
}

fn read_json(source: impl Read, notation: Notation, take: &mut dyn FnMut(Item) -> Taken) -> Result<(), InputError> {
    let mut deserializer = serde_json::Deserializer::from_reader(source);
    let mut moves = Moves { take, notation, has_enough: false };
    let read = deserializer.deserialize_map(Object { moves: &mut moves }).and_then(|()| deserializer.end());
    read.or_else(|error| {
        let cause = error.to_string().replace(&format!(" at line {} column", error.line()), ", at column");
        let cause = format!("this is not a plan in JSON: {}", cause.replace(char::is_control, " "));
        if moves.has_enough {
            Ok(())
        } else {
            Err(InputError { line: error.line().max(1) as u64, cause })
        }
    })
}

/// Serde can stop early only by an error, which `has_enough` tells from a real one.
struct Moves<'a> {
    take: &'a mut dyn FnMut(Item) -> Taken,
    notation: Notation,
    has_enough: bool,
}

impl Moves<'_> {
    fn pass_on<E: de::Error>(&mut self, item: Item) -> Result<(), E> {
        match (self.take)(item) {
            Taken::GoOn => Ok(()),
            Taken::Refused(cause) => Err(E::custom(cause)),
            Taken::Enough => {
                self.has_enough = true;
                Err(E::custom("enough"))
            }
        }
    }
}

struct Object<'a, 'b> {
    moves: &'a mut Moves<'b>,
}

impl<'de> Visitor<'de> for Object<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let wanted = match self.moves.notation {
            Notation::Moves => "plan",
            Notation::Steps => "schedule",
            Notation::Commands => "commands",
        };
        let mut has_moves = false;
        while let Some(key) = map.next_key::<String>()? {
            if key != wanted {
                map.next_value::<IgnoredAny>()?;
            } else if std::mem::replace(&mut has_moves, true) {
                return Err(de::Error::duplicate_field(wanted));
            } else if self.moves.notation == Notation::Steps {
                map.next_value_seed(Steps(&mut *self.moves))?;
            } else {
                map.next_value_seed(&mut *self.moves)?;
            }
        }
        if has_moves {
            Ok(())
        } else {
            Err(de::Error::missing_field(wanted))
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Moves<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Moves<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of moves")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(word) = list.next_element::<String>()? {
            self.pass_on(Item::parse(&word, self.notation, None).map_err(de::Error::custom)?)?;
            if self.notation == Notation::Commands {
                self.pass_on(Item::EndOfStep)?;
            }
        }
        Ok(())
    }
}

struct Steps<'a, 'b>(&'a mut Moves<'b>);

impl<'de> DeserializeSeed<'de> for Steps<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Steps<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of steps")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self.0)?.is_some() {
            self.0.pass_on(Item::EndOfStep)?;
        }
        Ok(())
    }
}
