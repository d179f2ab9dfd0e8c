//! Writes a contest as a problem package in the legacy Kattis format.

use crate::boards::file::{read_boards, BoardSet};
use crate::protocol::Interactor;
use grid::Failure;
use itertools::Itertools;
use std::path::Path;
use std::{fs, io};

/// A group would otherwise inherit `ignore_sample`, which only the top may have.
const GROUP_SETTINGS: &str = "grader_flags: sum\non_reject: break\n";
const FIXED_FILES: [(&str, &str); 11] = [
    ("problem.yaml", include_str!("../package/problem.yaml")),
    ("problem_statement/problem.en.tex", include_str!("../package/problem.en.tex")),
    ("output_validators/interactor/interactor.cpp", include_str!("../package/interactor.cpp")),
    ("input_validators/validate.py", include_str!("../package/validate.py")),
    ("data/testdata.yaml", "grader_flags: ignore_sample\non_reject: continue\nrange: 0 +inf\n"),
    ("data/sample/testdata.yaml", GROUP_SETTINGS),
    ("data/secret/testdata.yaml", GROUP_SETTINGS),
    ("submissions/accepted/hunter.py", concat!("#!/usr/bin/env python3\n", include_str!("../players/hunter.py"))),
    ("submissions/accepted/sweeper.cpp", include_str!("../players/sweeper.cpp")),
    ("submissions/wrong_answer/nonsense.py", "#!/usr/bin/env python3\nprint(-1, -1, flush=True)\n"),
    ("submissions/time_limit_exceeded/endless.py", "#!/usr/bin/env python3\nwhile True:\n    pass\n"),
];
const SAMPLE_BOARDS: &str = "1\n2 3\n1 1 0 0 0\n##.\n..#\n";
const SAMPLE_LINES: [&str; 5] = ["1 0", "0 0", "0 1", "1 2", "FIN"];
const LONGEST_CASE_NAME: usize = 60;

/// The folder is new or empty, and appears whole or not at all.
pub(crate) fn export(sets: &[BoardSet], output: &Path) -> Result<(), Failure> {
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit()) {
        return Err(Failure::in_file(
            output,
            "a package's folder may have only the letters a to z and digits in its name",
        ));
    }
    if output.exists() && !output.read_dir().is_ok_and(|mut files| files.next().is_none()) {
        return Err(Failure::in_file(output, "this exists already; name a new or an empty folder"));
    }
    write(sets, output).map_err(|error| Failure::in_file(output, format_args!("cannot write it: {error}")))
}

fn write(sets: &[BoardSet], output: &Path) -> io::Result<()> {
    let beside = tempfile::tempdir_in(std::path::absolute(output)?.parent().unwrap_or(output))?;
    let draft = beside.path().join("package");
    let put = |name: &str, text: &str| {
        let path = draft.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&draft)).and_then(|()| fs::write(path, text))
    };
    // The interactor has no use for an answer, but the format wants the file.
    let put_case =
        |name: &str, boards: &str| put(&format!("{name}.in"), boards).and_then(|()| put(&format!("{name}.ans"), ""));
    FIXED_FILES.iter().try_for_each(|(name, text)| put(name, text))?;
    put_case("data/sample/1", SAMPLE_BOARDS)?;
    put("data/sample/1.interaction", &sample_interaction())?;
    let digits = sets.len().to_string().len();
    for (set, number) in sets.iter().zip(1..) {
        let boards = format!("{}\n{}", set.boards.len(), set.boards.iter().join(""));
        put_case(&format!("data/secret/{number:0digits$}-{}", plain_name(&set.name)), &boards)?;
    }
    fs::rename(draft, output)
}

/// What the format allows of a set's name.
fn plain_name(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    stem.chars()
        .take(LONGEST_CASE_NAME)
        .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
        .collect()
}

/// The sample is played by the referee's own rules.
fn sample_interaction() -> String {
    let boards = read_boards(SAMPLE_BOARDS.as_bytes()).expect("the sample is valid");
    let set = BoardSet { boards, ..BoardSet::default() };
    let mut interactor = Interactor::new(&set);
    let mut replies = Vec::new();
    let mut text = String::new();
    interactor.open(&mut replies);
    for line in SAMPLE_LINES {
        text.extend(String::from_utf8_lossy(&std::mem::take(&mut replies)).lines().map(|reply| format!("<{reply}\n")));
        text += &format!(">{line}\n");
        assert!(interactor.hear(line.as_bytes(), &mut replies, |_| ()).is_ok(), "the sample is a correct game");
    }
    text
}
