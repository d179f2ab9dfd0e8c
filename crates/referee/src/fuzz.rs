//! Fuzzes the readers that the library does not export.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use crate::boards::file::BoardSet;
use crate::opponents::{play_as, Style};
use crate::protocol::Interactor;
use crate::record::read_record;
use crate::report::page::replay_page;
use grid::Failure;

const REPLIES: &str = "1\n2 3\n1 1 0 0 0\nTOCADO\nHUNDIDO\nAGUA\nAGUA\nAGUA\nHUNDIDO\n";

#[test]
fn fuzzed_records_become_a_page_or_a_sound_error() {
    for input in mangle::mutations(include_str!("../tests/data/version-1.jsonl"))
        .chain(mangle::mutations(include_str!("../tests/data/version-2.jsonl")))
        .chain(mangle::mutations(include_str!("../tests/data/version-3.jsonl")))
    {
        match read_record(&input[..], usize::MAX) {
            Ok(record) if record.sets.is_empty() => {}
            Ok(record) => assert_eq!(replay_page(&record).matches("</script").count(), 2),
            Err(error) => mangle::assert_sound(&error, &input),
        }
    }
}

#[test]
fn fuzzed_shots_win_only_by_hitting_every_ship() {
    let boards = crate::read_boards("1 2 3 1 1 0 0 0 ##. ..#".as_bytes()).unwrap();
    let set = BoardSet { boards, ..BoardSet::default() };
    for input in mangle::mutations("0 0\n1 1\n0 1\n1 2\nFIN\n") {
        let mut interactor = Interactor::new(&set);
        let mut replies = Vec::new();
        interactor.open(&mut replies);
        let hear = |line| {
            interactor.hear(line, &mut replies, |game| assert!([0, 1, 5].iter().all(|cell| game.shots.contains(cell))))
        };
        if let Err(refusal) = input.split(|&byte| byte == b'\n').try_for_each(hear) {
            assert!(!refusal.cause.contains(char::is_control), "{:?}", refusal.cause);
        }
    }
}

#[test]
fn fuzzed_replies_end_an_opponent_with_fin_or_a_sound_error() {
    for (input, style) in mangle::mutations(REPLIES).zip([Style::Dumb, Style::Hunt, Style::Density].iter().cycle()) {
        let mut shots = Vec::new();
        match play_as(*style, &input[..], &mut shots) {
            Ok(()) => assert!(shots.is_empty() || shots.ends_with(b"FIN\n")),
            Err(Failure::Input(error)) => mangle::assert_sound(&error, &input),
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn an_opponent_reads_every_spelling_of_the_replies() {
    for (name, bytes) in mangle::spellings(REPLIES) {
        let mut shots = Vec::new();
        play_as(Style::Dumb, &bytes[..], &mut shots).unwrap();
        assert_eq!(shots, b"0 0\n0 1\n0 2\n1 0\n1 1\n1 2\nFIN\n", "{name}");
    }
}
