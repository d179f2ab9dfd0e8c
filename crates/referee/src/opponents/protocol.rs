//! Lets a built-in opponent talk to a judge like any other player.

use super::{Opponent, Style};
use crate::boards::board::MAX_BOARDS;
use crate::boards::file::read_header;
use crate::game::Reply;
use grid::{quoted, Failure, Tokens};
use std::io::{Read, Write};

pub(crate) fn play_as(style: Style, input: impl Read, mut output: impl Write) -> Result<(), Failure> {
    let mut tokens = Tokens::new(input);
    let mut say = |line: &str| output.write_all(line.as_bytes()).and_then(|()| output.flush()).map_err(Failure::Output);
    for _ in 0..tokens.number("the number of boards", 0..=MAX_BOARDS)? {
        let (shape, fleet) = read_header(&mut tokens)?;
        let mut opponent = Opponent::new(style, shape, fleet);
        while let Some(cell) = opponent.aim() {
            say(&format!("{} {}\n", cell.row, cell.col))?;
            let word = tokens.word("the reply to a shot")?;
            let reply = Reply::from_word(word).ok_or_else(|| quoted(word));
            let unknown = |word: String| tokens.error(format!("a reply must be AGUA, TOCADO or HUNDIDO, not {word}"));
            opponent.observe(cell, reply.map_err(unknown)?);
        }
        say("FIN\n")?;
    }
    Ok(())
}
