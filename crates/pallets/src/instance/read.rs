//! Reads an instance from text.

use super::builder::{InstanceBuilder, Part};
use super::names::describe;
use super::{Instance, MAX_HANDLING, MAX_ROBOT_TIME, MAX_SIDE};
use crate::rules::{Goal, Motion, Order, Timing};
use crate::text::{decoded, join_labels, number, Phrases, Word};
use fxhash::{FxHashMap, FxHashSet};
use grid::{quoted, InputError};
use itertools::Itertools;
use std::fmt::Display;
use std::io::{self, Read};
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::FromStr;
use strum::VariantArray;

const FORMAT: &str = "an instance is two sides and then cell numbers, as in \"3x2 Request: 3 1\", \
    and then any of the parts Empty:, Doors:, Walls:, Inbound:, Order:, Motion:, Robots:, Lift:, Turn:, Goal: and Handling:";
const CROSSES: [char; 3] = ['x', 'X', '×'];
const MOST_TITLE_WORDS: usize = 200;

const LABELS: [(&str, Part); 17] = [
    ("Requests", Part::Requests),
    ("Request", Part::Requests),
    ("Req", Part::Requests),
    ("Empty", Part::Empty),
    ("Doors", Part::Doors),
    ("Door", Part::Doors),
    ("Walls", Part::Walls),
    ("Wall", Part::Walls),
    ("Inbound", Part::Inbound),
    ("Robots", Part::Robots),
    ("Robot", Part::Robots),
    ("Order", Part::Order),
    ("Motion", Part::Motion),
    ("Goal", Part::Goal),
    ("Handling", Part::Handling),
    ("Lift", Part::Lift),
    ("Turn", Part::Turn),
];

fn label_of(part: Part) -> &'static str {
    LABELS.iter().find(|&&(_, known)| known == part).map_or("", |&(label, _)| label)
}

struct Reader {
    builder: InstanceBuilder,
    /// The parts that have begun, after the requests.
    parts: Vec<Part>,
    /// The line of the last label.
    label_line: u64,
    /// The line of each value.
    lines: FxHashMap<Part, Vec<u64>>,
    /// On a drawn floor, the cells that each label names.
    cells: FxHashMap<String, Vec<usize>>,
    timing: Timing,
}

/// Opens the file that `Map:` names.
pub type MapOpener<'a> = &'a dyn Fn(&str) -> io::Result<Box<dyn Read>>;

/// What an instance is read for, and so what it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It has requests.
    Planning,
    /// It has none.
    Running,
    /// It has none, and is yet to get its robots.
    PlacingRobots,
    /// It may have some.
    Showing,
}

impl Instance {
    /// Reads `ROWS COLS` or `ROWSxCOLS`, an optional `Request:` and at least one requested cell. The manual's other
    /// parts may follow, in any order. `#` starts a comment. It opens no `Map:`.
    pub fn read(input: impl Read) -> Result<Instance, InputError> {
        Instance::read_for(Purpose::Planning, input, &|_| Err(io::ErrorKind::Unsupported.into()))
    }

    /// As [`Instance::read`], for any purpose, and with the `Map:` that `open` gives.
    pub fn read_for(purpose: Purpose, input: impl Read, open: MapOpener) -> Result<Instance, InputError> {
        let (instance, line) = read_parts(input, open, purpose)?;
        let cause = match (purpose, instance.requests.is_empty()) {
            (Purpose::Planning, true) => {
                "no pallet is requested; the requested cells come right after the sides, before any other part"
            }
            (Purpose::Running | Purpose::PlacingRobots, false) => {
                "a store has no requests, since they arrive while it runs; leave out the cells after its sides"
            }
            _ => return Ok(instance),
        };
        Err(InputError { line, cause: cause.into() })
    }
}

/// With the line of its sides or its map.
fn read_parts(input: impl Read, open: MapOpener, purpose: Purpose) -> Result<(Instance, u64), InputError> {
    let mut words = Phrases::new(decoded(input)).peekable();
    let (builder, line) = match skip_titles(&mut words)? {
        None => read_sides(&mut words)?,
        Some(Word { text: name, line, .. }) => match open(&name) {
            Ok(file) => {
                let in_map = |error: InputError| InputError { line, cause: format!("in the map {name:?}, {error}") };
                (InstanceBuilder { map: Some(name.clone()), ..InstanceBuilder::read_map(file).map_err(in_map)? }, line)
            }
            // Above two sides, such a line is a title.
            Err(error) => read_sides(&mut words)
                .map_err(|_| InputError { line, cause: format!("cannot read the map {name:?}: {error}") })?,
        },
    };
    let cells =
        builder.labels.iter().map(|(&cell, label)| (label.clone(), cell - 1)).into_group_map().into_iter().collect();
    let mut reader = Reader {
        builder,
        parts: Vec::new(),
        label_line: line,
        lines: FxHashMap::default(),
        cells,
        timing: Timing::default(),
    };
    let labels: FxHashSet<String> = reader.cells.keys().cloned().collect();
    for word in join_labels(words, |text| labels.contains(text)) {
        reader.read_word(&word?)?;
    }
    reader.end_part()?;
    reader.time_robots(purpose)?;
    let built = reader.builder.build().map_err(|invalid| {
        let line = reader.lines.get(&invalid.part).and_then(|lines| lines.get(invalid.index)).map_or(line, |&own| own);
        InputError { line, cause: invalid.to_string() }
    });
    Ok((built?, line))
}

/// What follows `Map:` on its line, up to the next part.
fn map_name(first: Word, rest: &str, words: &mut Peekable<impl Iterator<Item = Result<Word, InputError>>>) -> Word {
    let is_name =
        |word: &Word| word.line == first.line && !(word.text.contains(':') && after_label(&word.text).is_some());
    let more = words.peeking_take_while(|word| word.as_ref().is_ok_and(is_name)).flatten().map(|word| word.text);
    Word { text: [rest.to_string()].into_iter().chain(more).join(" ").trim().into(), ..first }
}

fn starts_sides(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

/// A line that starts with a word is a title, unless something in it could be a side, a cell or a rule.
/// Returns the name of a map, if one comes in place of the sides.
fn skip_titles(
    words: &mut Peekable<impl Iterator<Item = Result<Word, InputError>>>,
) -> Result<Option<Word>, InputError> {
    let could_count = |text: &str| {
        let value =
            after_label(text).map_or(text, |(_, rest)| rest).trim_matches(|letter: char| "():.".contains(letter));
        let is_rule =
            value.parse::<Order>().is_ok() || value.parse::<Motion>().is_ok() || value.parse::<Goal>().is_ok();
        is_rule || value.split(CROSSES).all(|side| number(side, "", 0..=MAX_SIDE).is_ok())
    };
    let mut line = 0;
    for _ in 0..MOST_TITLE_WORDS {
        let is_title =
            |word: &Word| word.line == line || word.text.contains(char::is_alphabetic) && !starts_sides(&word.text);
        let Some(Ok(word)) = words.next_if(|word| word.as_ref().is_ok_and(is_title)) else { break };
        if let Some((_, rest)) =
            word.text.split_once(':').filter(|(head, _)| word.line != line && head.eq_ignore_ascii_case("map"))
        {
            return Ok(Some(map_name(word.clone(), rest, words)));
        }
        line = word.line;
        if could_count(&word.text) {
            return Err(word.error(format!(
                "{} stands before the sides; if this line is a title, put # in front; {FORMAT}",
                word.quoted()
            )));
        }
    }
    Ok(None)
}

/// Takes `3 2`, `3x2`, `3 x 2` and `3x2:`.
fn read_sides(
    words: &mut impl Iterator<Item = Result<Word, InputError>>,
) -> Result<(InstanceBuilder, u64), InputError> {
    const NAMES: [&str; 2] = ["the number of rows", "the number of columns"];
    let mut sides = Vec::new();
    let mut line = 1;
    while let Some(name) = NAMES.get(sides.len()) {
        let word = words.next().ok_or(InputError { line, cause: format!("the input ends before {name}") })??;
        line = word.line;
        let is_shape = starts_sides(&word.text) || word.text.starts_with(CROSSES);
        let parts = word.text.trim_end_matches(':').split(|letter| is_shape && CROSSES.contains(&letter));
        for digits in parts.filter(|digits| !digits.is_empty()) {
            let name = NAMES.get(sides.len()).ok_or_else(|| word.error("a store has two sides, not three"))?;
            sides.push(positive(digits, name, MAX_SIDE).map_err(|cause| word.error(cause))?);
        }
    }
    Ok((Instance::builder(sides[0], sides[1]), line))
}

/// Whoever wrote a word in its place is also told the format.
fn positive(digits: &str, name: &str, most: usize) -> Result<usize, String> {
    let is_word = !digits.bytes().all(|byte| byte.is_ascii_digit());
    number(digits, name, 1..=most).map_err(|cause| if is_word { format!("{cause}; {FORMAT}") } else { cause })
}

fn keyword<T: FromStr + VariantArray + Display>(text: &str, label: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("{label}: must be {}, not {}", T::VARIANTS.iter().join(" or "), quoted(text.as_bytes())))
}

/// The part that a word begins, if it starts with a label, and what follows the label's colon.
fn after_label(text: &str) -> Option<(Part, &str)> {
    let (head, rest) = text.split_once(':').unwrap_or((text, ""));
    LABELS.iter().find(|(label, _)| head.eq_ignore_ascii_case(label)).map(|&(_, part)| (part, rest))
}

impl Reader {
    fn part(&self) -> Part {
        self.parts.last().copied().unwrap_or(Part::Requests)
    }

    fn values(&self, part: Part) -> usize {
        self.lines.get(&part).map_or(0, Vec::len)
    }

    fn read_word(&mut self, word: &Word) -> Result<(), InputError> {
        let mut value = word.text.strip_prefix(':').unwrap_or(&word.text);
        if let Some((part, rest)) = after_label(value).filter(|_| !self.cells.contains_key(value)) {
            self.end_part()?;
            self.begin(part).map_err(|cause| word.error(cause))?;
            self.label_line = word.line;
            value = rest;
        }
        if word.is_within_cell
            && value.len() == 3
            && starts_sides(value)
            && self.builder.shape.area() >= 1000
            && !self.cells.contains_key(value)
        {
            return Err(word
                .error(format!("the comma before {value} may mark thousands; leave it out, or put a space after it")));
        }
        if !value.is_empty() {
            let values = self.read_value(value).map_err(|cause| word.error(cause))?;
            self.lines.entry(self.part()).or_default().extend(std::iter::repeat_n(word.line, values));
        }
        Ok(())
    }

    fn begin(&mut self, part: Part) -> Result<(), String> {
        match (part, self.parts.first()) {
            (Part::Empty | Part::Doors | Part::Walls | Part::Inbound, _) if self.builder.map.is_some() => {
                return Err(format!("the map takes the place of {}:", label_of(part)))
            }
            (Part::Requests, Some(_)) if self.builder.map.is_some() && self.values(part) == 0 => {}
            (Part::Requests, None) if self.values(part) == 0 => return Ok(()),
            (Part::Requests, None) => return Err("Request: must come before the first requested cell".into()),
            (Part::Requests, Some(Part::Empty)) => return Err("the requests must come before the empty cells".into()),
            (Part::Requests, Some(&first)) => {
                return Err(format!("the requests must come before {}:", label_of(first)))
            }
            _ if self.parts.contains(&part) => return Err(format!("{}: is given twice", label_of(part))),
            (Part::Empty, _) => self.builder.empty = Some(Vec::new()),
            _ => {}
        }
        self.parts.push(part);
        Ok(())
    }

    /// Only the lists of requests, empty cells and walls may themselves be empty.
    fn end_part(&self) -> Result<(), InputError> {
        let part = self.part();
        if self.values(part) > 0 || [Part::Requests, Part::Empty, Part::Walls].contains(&part) {
            return Ok(());
        }
        Err(InputError { line: self.label_line, cause: format!("nothing follows {}:", label_of(part)) })
    }

    fn time_robots(&mut self, purpose: Purpose) -> Result<(), InputError> {
        let InstanceBuilder { robots, rules, .. } = &mut self.builder;
        let has_times = self.timing != Timing::default() || rules.handling > 0;
        let is_placing = purpose == Purpose::PlacingRobots
            || (purpose == Purpose::Showing && has_times && !rules.motion.has_steps());
        let has_robots = if robots.is_empty() { is_placing } else { !rules.motion.has_steps() };
        if has_robots {
            rules.motion = Motion::Robots(self.timing);
        }
        match self.parts.iter().find(|part| [Part::Lift, Part::Turn].contains(part)) {
            Some(&part) if !has_robots && robots.is_empty() => {
                Err(InputError { line: self.lines[&part][0], cause: format!("{}: needs Robots:", label_of(part)) })
            }
            _ => Ok(()),
        }
    }

    /// The cell of the one pallet that has this label. `None` if the word is to be read as cells.
    fn labelled(&self, text: &str) -> Result<Option<usize>, String> {
        let InstanceBuilder { shape, labels, map, .. } = &self.builder;
        let word = quoted(text.as_bytes());
        let numbered = cells(text, "", shape.area()).ok();
        match (self.cells.get(text).map(Vec::as_slice), numbered) {
            (Some(&[cell]), _) => Ok(Some(cell)),
            (Some(&[one, other, ..]), _) => Err(format!(
                "{word} names two pallets, on {} and on {}",
                describe(*shape, one),
                describe(*shape, other)
            )),
            (_, Some(mut numbers)) => match numbers.find_map(|number| labels.get_key_value(&number)) {
                Some((&cell, label)) => Err(format!(
                    "no pallet is called {word}; the one on {} is called {label:?}",
                    describe(*shape, cell - 1)
                )),
                None => Ok(None),
            },
            _ if map.is_none() => Ok(None),
            _ => {
                let starts_so = |label: &str| label.split([' ', ',', ';', '"', '#']).next() == Some(text);
                let split = labels.iter().find(|(_, label)| starts_so(label));
                let advice = split.map(|(&cell, label)| {
                    format!("; write {label:?}, on {}, with its quotes", describe(*shape, cell - 1))
                });
                Err(format!("the map has no pallet called {word}{}", advice.unwrap_or_default()))
            }
        }
    }

    /// Returns how many values the word stands for.
    fn read_value(&mut self, text: &str) -> Result<usize, String> {
        let part = self.part();
        if let Some(cell) = (part == Part::Requests).then(|| self.labelled(text)).transpose()?.flatten() {
            self.builder.requests.push(cell + 1);
            return Ok(1);
        }
        let label = label_of(part);
        let earlier = self.values(part);
        let InstanceBuilder { shape, requests, empty, doors, walls, inbound, robots, rules, .. } = &mut self.builder;
        let add_cells = |list: &mut Vec<usize>| {
            let cells = cells(text, part.cell_name(), shape.area())?;
            list.extend(cells.clone());
            Ok(cells.count())
        };
        match part {
            _ if earlier > shape.area() => return Err(format!("{label}: has more cells than the store")),
            Part::Requests => return add_cells(requests),
            Part::Empty => return add_cells(empty.get_or_insert_default()),
            Part::Doors => return add_cells(doors.get_or_insert_default()),
            Part::Walls => return add_cells(walls),
            Part::Inbound => return add_cells(inbound),
            Part::Robots => return add_cells(robots),
            _ if earlier > 0 => {
                return Err(format!("{label}: takes one word, but {} follows; {FORMAT}", quoted(text.as_bytes())))
            }
            Part::Labels => unreachable!("no word begins them"),
            Part::Order => rules.order = keyword(text, label)?,
            Part::Motion => rules.motion = keyword(text, label)?,
            Part::Goal => rules.goal = keyword(text, label)?,
            Part::Handling => rules.handling = number(text, "Handling:", 0..=MAX_HANDLING)? as u32,
            Part::Lift => self.timing.lift = number(text, "Lift:", 1..=MAX_ROBOT_TIME)? as u32,
            Part::Turn => self.timing.turn = number(text, "Turn:", 0..=MAX_ROBOT_TIME)? as u32,
        }
        Ok(1)
    }
}

/// A cell, or a range such as `19-30`.
fn cells(text: &str, name: &str, most: usize) -> Result<RangeInclusive<usize>, String> {
    let range = text.split_once(['-', '–']).filter(|(first, last)| starts_sides(first) && starts_sides(last));
    let (first, last) = range.unwrap_or((text, text));
    let cells = positive(first, name, most)?..=positive(last, name, most)?;
    Some(cells).filter(|cells| !cells.is_empty()).ok_or_else(|| format!("the range {text} runs backward"))
}
