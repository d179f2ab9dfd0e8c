//! The command line's grammar.

use super::boards::BoardChoice;
use crate::boards::board::{Fleet, MAX_BOARDS, MAX_SIDE};
use crate::boards::builtin::MOST_ROUNDS;
use crate::contest::Rules;
use crate::executable::is_executable;
use crate::judge::Judge;
use crate::process::cores;
use crate::toolchains::is_source;
use crate::{Placement, Style};
use clap::{value_parser, Args, CommandFactory, Parser, Subcommand};
use grid::{Failure, Tokens};
use std::ffi::OsString;
use std::fs::File;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

const PLAYERS_HELP: &str = "\
A player is an executable, a source file (.cpp, .cc, .c, .rs, .py, .java, .js), a command in quotes, or builtin:dumb,
builtin:hunt or builtin:density. NAME= may go in front. `--` is needed only before a command that has options.
Such a player is your own, and has your rights. A folder holds entries, which are confined.";

/// Judges Battleship players: verdicts, turns, rankings and replays
#[derive(Parser)]
#[command(name = "referee", version, override_usage = "referee PLAYER [BOARD_FILE]...\n       referee <COMMAND>")]
#[command(after_help = PLAYERS_HELP)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Runs one player, and prints its turns for each set
    #[command(after_help = PLAYERS_HELP)]
    Play(Play),
    /// Ranks players, or a class's entries, as the contest does
    #[command(after_help = PLAYERS_HELP)]
    Tournament(Tournament),
    /// Tells whether the first of two players takes fewer turns
    #[command(after_help = PLAYERS_HELP)]
    Compare(Rivals),
    /// Writes the contest as a Kattis problem package
    Export(Export),
    /// Turns a record into a page
    Replay {
        /// A file from `--record`
        record: PathBuf,
        /// The page to write [default: the record's name, ending in .html]
        #[arg(long, value_name = "PAGE.html")]
        output: Option<PathBuf>,
    },
    /// Lists the built-in sets, or writes one as a board file
    Sets {
        /// The set to write
        name: Option<String>,
        /// Draws other boards, as it does for `play`
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Writes a board file
    Generate(Generate),
    /// Plays as a built-in opponent, on standard input and output
    Opponent {
        /// Which one
        style: Style,
    },
    /// The referee starts each player through this
    #[command(hide = true)]
    Supervise {
        /// Its limits and its sandbox, as JSON
        orders: String,
        /// The player's command
        #[arg(last = true, required = true)]
        words: Vec<OsString>,
    },
}

#[derive(Args)]
pub(super) struct Generate {
    /// The height of each board
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub rows: u64,
    /// Its width
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub cols: u64,
    /// The numbers of ships of size 1 to 5
    #[arg(long, value_name = "C1,C2,C3,C4,C5", value_parser = fleet)]
    pub fleet: Fleet,
    /// How many boards to write
    #[arg(long, value_parser = value_parser!(u64).range(0..=MAX_BOARDS))]
    pub boards: u64,
    /// The same seed gives the same file [default: a secret one, which is printed]
    #[arg(long)]
    pub seed: Option<u64>,
    /// How the ships are drawn
    #[arg(long, value_enum, default_value = "sequential")]
    pub placement: Placement,
}

#[derive(Args)]
pub(super) struct Export {
    /// Test sets; without any, the built-in ones
    #[arg(value_name = "BOARD_FILE")]
    pub files: Vec<PathBuf>,
    /// Exports only this built-in set
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// Draws the boards of the built-in sets [default: a secret one, which is printed]
    #[arg(long)]
    pub seed: Option<u64>,
    /// A new folder, whose name has only the letters a to z and digits
    #[arg(long, value_name = "FOLDER")]
    pub output: PathBuf,
}

/// Who plays what, and under which limits.
#[derive(Args)]
pub(super) struct Match {
    /// Test sets; without any, the built-in ones. If there is no `--`, the players stand here too
    #[arg(value_name = "BOARD_FILE")]
    words: Vec<OsString>,
    /// Builds and limits each player as this judge does
    #[arg(long, value_enum, ignore_case = true)]
    pub judge: Option<Judge>,
    /// Wall clock for a set, less any waiting for a core [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Resident memory for all of a player's processes, which its stack may use too [default: the judge's, or 1024 for an entry, or no limit]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..=1 << 30))]
    pub memory_limit: Option<u64>,
    /// Runs each player through this command, in place of the referee's sandbox; {dir} stands for a folder of the player's own
    #[arg(long, value_name = "COMMAND")]
    pub wrap: Option<String>,
    /// Plays only this built-in set
    #[arg(long, value_name = "NAME", conflicts_with = "rounds")]
    pub set: Option<String>,
    /// Draws the boards of the built-in sets [default: 0, or for a class a secret one, which is printed]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Plays the built-in sets this many times, with new boards [default: 1]
    #[arg(long, value_parser = value_parser!(u64).range(1..=MOST_ROUNDS as u64))]
    pub rounds: Option<u64>,
    /// Writes each game to this file as it ends, for `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Prints JSON in place of the text
    #[arg(long)]
    pub json: bool,
    /// Writes that JSON to a file as well
    #[arg(long, value_name = "FILE")]
    pub save_json: Option<PathBuf>,
    /// For `play`, one player and its arguments; otherwise one player for each
    #[arg(last = true, value_name = "PLAYER")]
    players: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct Play {
    /// Plays only this board of the set, counted from 1, or these boards, as in 3-5
    #[arg(long, value_name = "K", value_parser = board_numbers)]
    pub board: Option<RangeInclusive<usize>>,
    /// Plays one student's file or folder, as `tournament --entries` would
    #[arg(long, value_name = "PATH")]
    pub entry: Vec<PathBuf>,
    /// Takes --entry for a course's download, and plays this student of it
    #[arg(long, value_name = "NAME", requires = "entry")]
    pub student: Option<String>,
    /// Says who is who in that download, as it does for `tournament`
    #[arg(long, value_name = "FILE.csv", requires = "student")]
    pub roster: Option<PathBuf>,
    /// Shows the dialogue and the player's standard error as they happen
    #[arg(long)]
    pub trace: bool,
    /// Writes what the player was sent in the first set that it failed, or else in the last
    #[arg(long, value_name = "FILE")]
    pub save_input: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Match,
}

#[derive(Args)]
pub(super) struct Rivals {
    #[command(flatten)]
    pub settings: Match,
    /// Players to run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
pub(super) struct Tournament {
    #[command(flatten)]
    pub rivals: Rivals,
    /// A folder or archive with a file or folder for each student, or a download from Moodle, Canvas, Blackboard or Brightspace; may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub entries: Vec<PathBuf>,
    /// Says who is who and which file plays: CSV with the columns student, path and program
    #[arg(long, value_name = "FILE.csv")]
    pub roster: Option<PathBuf>,
    /// Writes such a roster, with what is in doubt
    #[arg(long, value_name = "FILE.csv")]
    pub save_roster: Option<PathBuf>,
    /// Goes on with a recorded tournament: plays only what is new, changed or unfinished, and updates the record
    #[arg(long, value_name = "RECORD")]
    pub resume: Option<PathBuf>,
    /// Plays this entry again although it is unchanged, or although older pages have shown it the boards; may be repeated
    #[arg(long, value_name = "NAME", requires = "resume")]
    pub student: Vec<String>,
    /// Writes each student a page with their points, and their games and errors on sample boards; a zip file is laid out as Moodle takes it
    #[arg(long, value_name = "FOLDER|FILE.zip")]
    pub feedback: Option<PathBuf>,
    /// Writes a gradebook for a spreadsheet, in which every name stays text
    #[arg(long, value_name = "FILE")]
    pub save_xlsx: Option<PathBuf>,
    /// Prints CSV in place of the table
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Writes that CSV to a file as well
    #[arg(long, value_name = "FILE")]
    pub save_csv: Option<PathBuf>,
    /// Writes a scoreboard. A class's is fit to hand out; otherwise --record lets each result open its replay
    #[arg(long, value_name = "PAGE.html")]
    pub html: Option<PathBuf>,
}

impl Arguments {
    /// What starts with no command is for `play`, as the official simulator is called.
    pub fn from_command_line() -> Arguments {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let is_known = |word: &OsString| {
            ["help", "-h", "--help", "-V", "--version"].iter().any(|known| word == known)
                || Arguments::command().find_subcommand(word).is_some()
        };
        if words.get(1).is_some_and(|first| !is_known(first)) {
            words.insert(1, "play".into());
        }
        Arguments::parse_from(words)
    }
}

impl Rivals {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or(cores(), NonZeroUsize::get)
    }
}

impl Match {
    /// Without `--`, a word is a board file if it names a file that looks like one.
    pub fn files_and_players(&self, has_entries: bool) -> Result<(Vec<PathBuf>, Vec<OsString>), Failure> {
        let is_set = |word: &OsString| !self.players.is_empty() || is_board_file(word.as_ref());
        let (files, players): (Vec<_>, Vec<_>) = self.words.iter().cloned().partition(is_set);
        let players = [players, self.players.clone()].concat();
        if players.is_empty() && !has_entries {
            return Err(Failure::Usage(
                "no player is named; type it last, as in `referee play mine.txt -- ./jug.x`".into(),
            ));
        }
        Ok((files.into_iter().map(PathBuf::from).collect(), players))
    }

    pub fn rules(&self) -> Rules {
        let time_limit = self.time_limit.map(|limit| limit.as_secs_f64());
        Rules { time_limit, memory_limit: self.memory_limit, judge: self.judge, wrap: self.wrap.clone() }
    }

    pub fn boards<'a>(&'a self, files: &'a [PathBuf]) -> BoardChoice<'a> {
        BoardChoice { files, set: self.set.as_deref(), seed: self.seed, rounds: self.rounds }
    }
}

/// A mistyped `.txt` counts too, so that it is reported and not handed to the player.
fn is_board_file(path: &Path) -> bool {
    let starts_with_number = || File::open(path).is_ok_and(|file| Tokens::new(file).number("", 0..=u64::MAX).is_ok());
    let is_one_word = path.exists() || !path.to_string_lossy().contains([' ', '=']);
    match path.metadata() {
        _ if path.as_os_str() == "-" => true,
        Ok(file) if !file.is_file() => !file.is_dir(),
        _ if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
            && !is_executable(path) =>
        {
            is_one_word
        }
        _ => !is_source(path) && starts_with_number(),
    }
}

fn fleet(text: &str) -> Result<Fleet, String> {
    let count = |word: &str| word.trim().parse().ok().filter(|&count| count as u64 <= MAX_SIDE * MAX_SIDE);
    let counts: Option<Vec<usize>> = text.split(',').map(count).collect();
    let fleet = counts.and_then(|counts| counts.try_into().ok());
    fleet.ok_or_else(|| format!("a fleet is five counts from 0 to {}, such as 0,1,2,1,1", MAX_SIDE * MAX_SIDE))
}

fn board_numbers(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let numbers = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    numbers
        .filter(|numbers| *numbers.start() > 0 && !numbers.is_empty())
        .ok_or("boards count from 1, and are named as in 3 or 3-5")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("a time limit is a positive number of seconds")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_options_help_is_blank() {
        for command in Arguments::command().get_subcommands() {
            command
                .get_arguments()
                .for_each(|option| assert!(option.get_help().is_some(), "{command} {}", option.get_id()));
        }
    }
}
