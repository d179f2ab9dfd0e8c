// A code-golf entry for ordered pallet retrieval. Build with: rustc -O --edition 2021
// It reads an instance and writes a plan. Only the closure counts; the rest translates cells and moves.

use std::io::{self, BufWriter, Read, Write};
use std::process::exit;

/// Rows, columns, requests, and a function that takes each move as `(from, to)`. Cells count back from the door, 0.
type Entry = fn(usize, usize, Vec<u16>, &mut dyn FnMut(usize, usize));

#[rustfmt::skip]
#[allow(clippy::possible_missing_else, clippy::precedence)]
const ENTRY: Entry =
// golf-begin
|h,w,q,o|{let mut g=Vec::from_iter(0..!0);for t in q{let mut e=0;while g[0]!=t{let n=e+if e<=w-2{1}else if e<w||e%w+2>w&&g[e..].contains(&t){w}else{!(w-1&e%w-1>>9)};if g[n]>0{o(n,e)}g[e]=g[n];g[n]=0;e=n%(2*h*w-h-w)}}}
// golf-end
;

fn main() {
    let (rows, cols, requests) = read_instance();
    let cells = rows * cols;
    // Each move's text is made once, since the plan may hold hundreds of millions.
    let spell = |from: usize| ['S', 'N', 'E', 'W'].map(|heading| format!("{}{heading}\n", cells - from));
    let spellings: Vec<[String; 4]> = (0..cells).map(spell).collect();
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    ENTRY(rows, cols, requests.iter().map(|cell| (cells - cell) as u16).collect(), &mut |from, to| {
        let heading = 2 * usize::from(from.abs_diff(to) != cols) + usize::from(to > from);
        output.write_all(spellings[from][heading].as_bytes()).unwrap_or_else(stop_writing);
    });
    output.flush().unwrap_or_else(stop_writing);
}

fn read_instance() -> (usize, usize, Vec<usize>) {
    let mut text = String::new();
    if let Err(error) = io::stdin().read_to_string(&mut text) {
        refuse(2, format!("cannot read: {error}"));
    }
    let mut numbers: Vec<usize> = Vec::new();
    let mut seen = [false; 100 * 100];
    for (line, words) in (1..).zip(text.trim_start_matches('\u{FEFF}').lines()) {
        let words = words.split(|letter: char| letter.is_whitespace() || ",x\x1A".contains(letter));
        for word in words.filter(|word| !["", "request:", "req:"].iter().any(|own| word.eq_ignore_ascii_case(own))) {
            let most = if let [rows, cols, ..] = numbers[..] { rows * cols - 1 } else { 100 };
            let Some(number) = word.parse().ok().filter(|number| (1..=most).contains(number)) else {
                refuse(2, format!("line {line}: expected a number from 1 to {most}, not {word:?}"));
            };
            if numbers.len() >= 2 && std::mem::replace(&mut seen[number], true) {
                refuse(2, format!("line {line}: cell {number} is requested twice"));
            }
            numbers.push(number);
        }
    }
    let [rows, cols, ref requests @ ..] = numbers[..] else {
        refuse(2, "line 1: the input ends before the store's two sides".into());
    };
    if rows.min(cols) == 1 && (1..).zip(requests).any(|(nth, cell)| nth + cell != rows * cols) {
        refuse(1, "impossible order: a store one cell wide serves only from the door outward".into());
    }
    (rows, cols, requests.to_vec())
}

fn stop_writing(error: io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        exit(0);
    }
    refuse(2, format!("cannot write the output: {error}"));
}

fn refuse(status: i32, cause: String) -> ! {
    eprintln!("pallets-golf: {cause}");
    exit(status)
}
