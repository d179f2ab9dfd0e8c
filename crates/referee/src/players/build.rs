//! Builds a source file by its extension.

use super::{executable, Wrapper};
use crate::run::{run_tool, Fault, ToolRun, TOOL_TIME_LIMIT};
use grid::Failure;
use itertools::Itertools;
use regex::bytes::Regex;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use walkdir::WalkDir;

const OUTPUT_LINES_KEPT: usize = 10;

pub(super) struct Language {
    extensions: &'static [&'static str],
    /// In these, `{source}` is the file, `{dir}` a folder to build in, and `{class}` the Java class that has `main`.
    compile: &'static str,
    run: &'static str,
}

const LANGUAGES: [Language; 5] = [
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        compile: "g++ -O2 -o {dir}/jug.x -x c++ {source}",
        run: "{dir}/jug.x",
    },
    Language { extensions: &["c"], compile: "gcc -O2 -o {dir}/jug.x -x c {source} -lm", run: "{dir}/jug.x" },
    Language {
        extensions: &["rs"],
        compile: "rustc -O --edition 2021 --crate-name player -o {dir}/jug.x {source}",
        run: "{dir}/jug.x",
    },
    Language {
        extensions: &["py"],
        compile: "python3 -I -X pycache_prefix={dir} -m py_compile {source}",
        run: "python3 {source}",
    },
    Language {
        extensions: &["java"],
        compile: "javac -encoding UTF-8 -d {dir} {source}",
        run: "java -XX:+UseSerialGC -cp {dir} {class}",
    },
];

pub(super) fn language(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    let find = |extension: &str| LANGUAGES.iter().find(|language| language.extensions.contains(&extension));
    find(extension).or_else(|| find(&extension.to_lowercase()))
}

pub(crate) fn is_source(path: &Path) -> bool {
    language(path).is_some()
}

impl Language {
    /// The command that runs the result, or the compiler's complaint.
    pub fn build(
        &self,
        source: &Path,
        folder: &Path,
        wrapper: &Wrapper,
        stop: &AtomicBool,
    ) -> Result<Result<Vec<OsString>, Fault>, Failure> {
        let is_java = self.run.contains("{class}");
        let source = if is_java { named_for_its_class(source, folder)? } else { source.into() };
        let fill = |template: &str, class: &str| -> Vec<OsString> {
            let word = |word: &str| match word {
                "{source}" => source.clone().into(),
                "{class}" => class.into(),
                _ => word.replace("{dir}", &folder.to_string_lossy()).into(),
            };
            template.split(' ').map(word).collect()
        };
        let mut compile = fill(self.compile, "");
        if !executable::is_on_path(&compile[0]) {
            return Err(Failure::Usage(format!(
                "cannot build {:?}: {:?} is not installed",
                source.file_name().unwrap_or_default(),
                compile[0]
            )));
        }
        if wrapper.names_folder() {
            compile = wrapper.around(compile, folder);
        }
        Ok(match run_tool(&compile, stop)? {
            ToolRun::Failed(output) => Err(first_error(&output.replace(&format!("{}/", folder.display()), ""))),
            ToolRun::Unfinished => {
                Err(Fault::before_play(format!("the compiler took more than {} s", TOOL_TIME_LIMIT.as_secs())))
            }
            ToolRun::Passed if !is_java => Ok(fill(self.run, "")),
            ToolRun::Passed => match main_class(folder) {
                Some(class) => Ok(fill(self.run, &class)),
                None => Err(Fault::before_play("no class has a method main(String[])".into())),
            },
        })
    }
}

/// The cause is the first line that reports an error, and the lines from there on are kept too.
fn first_error(output: &str) -> Fault {
    let pattern = Regex::new(r"(^|: |fatal )error(\[\w+\])?:|^(Sorry: )?\w+Error\b|undefined reference")
        .expect("the pattern is valid");
    let lines = output.lines().collect_vec();
    let first = lines.iter().position(|line| pattern.is_match(line.as_bytes())).unwrap_or(0);
    let cause = lines.get(first).map_or("the compiler failed without a word", |line| line.trim());
    // Python names the place before the error.
    let kept = if lines.len() <= OUTPUT_LINES_KEPT { &lines[..] } else { &lines[first..] };
    let stderr = kept.iter().take(OUTPUT_LINES_KEPT).map(|line| format!("{line:.300}\n")).collect();
    Fault { stderr, ..Fault::before_play(format!("{cause:.300}")) }
}

/// Java wants a public class in a file of its name, and judges ask for `Main` in a file of any name.
fn named_for_its_class(source: &Path, folder: &Path) -> Result<PathBuf, Failure> {
    let text = fs::read(source).map_err(|error| Failure::cannot(format_args!("read {source:?}"), error))?;
    let pattern = Regex::new(r"(?m)^\W*public\s+(?:final\s+)?class\s+(\w+)").expect("the pattern is valid");
    let class = pattern.captures(&text).map_or("Main".into(), |found| String::from_utf8_lossy(&found[1]).into_owned());
    let copy = folder.join(class + ".java");
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    fs::write(&copy, text).map_err(|error| Failure::cannot(format_args!("write {copy:?}"), error))?;
    Ok(copy)
}

/// A class file holds the name and the type of each of its methods.
fn main_class(folder: &Path) -> Option<String> {
    let marks =
        [r"\x00\x04main", r"\(\[Ljava/lang/String;\)V"].map(|mark| Regex::new(mark).expect("the pattern is valid"));
    let has_main = |path: &PathBuf| fs::read(path).is_ok_and(|class| marks.iter().all(|mark| mark.is_match(&class)));
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
    let class = files.filter(|path| path.extension() == Some("class".as_ref())).find(has_main)?;
    Some(class.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace('/', "."))
}
