//! One player's sources while they are built, and how a compiler is run on them.

use super::builder::Builder;
use super::diagnostics::first_error;
use super::language::is_source;
use super::naming::Naming;
use super::policy::{Owner, COMPILER_MEMORY_GB};
use crate::executable;
use crate::process::{run_tool, Excess, Folder, Policy, Program, ToolRun};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// All the compilers of one player together get so many times the limit of one.
const RUNS_AT_THE_LIMIT: u32 = 3;
/// Well below what the system allows a command.
const LONGEST_COMMAND: usize = 1 << 20;

/// A file from which a program starts, or one that does not compile and so may be one.
pub(super) struct Built {
    pub file: PathBuf,
    /// For Java.
    pub class: Option<String>,
    pub command: Result<Vec<OsString>, Fault>,
    /// The sources that it draws in.
    pub modules: Vec<PathBuf>,
}

impl Built {
    pub fn of(file: &Path, command: Result<Vec<OsString>, Fault>) -> Built {
        Built { file: file.into(), class: None, command, modules: Vec::new() }
    }
}

pub(super) struct Project<'a> {
    pub builder: &'a Builder<'a>,
    pub folder: Arc<Folder>,
    /// Where the sources are.
    pub root: PathBuf,
    pub owner: Owner,
    pub time_left: Cell<Duration>,
    outputs: Cell<usize>,
}

pub(super) fn words(text: &str) -> Vec<OsString> {
    text.split_whitespace().map(OsString::from).collect()
}

pub(super) fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A download has often lost a file's permission to run, and a confined linker cannot give it.
pub(super) fn make_runnable(file: &Path) {
    let _ = fs::set_permissions(file, fs::Permissions::from_mode(0o755));
}

pub(super) fn copy_file(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map(drop)
}

impl<'a> Project<'a> {
    pub fn new(builder: &'a Builder<'a>, folder: Arc<Folder>, root: &Path, owner: Owner) -> Project<'a> {
        let time_left = Cell::new(builder.compile_time() * RUNS_AT_THE_LIMIT);
        Project { builder, folder, root: root.into(), owner, time_left, outputs: Cell::new(0) }
    }

    /// An empty project with the same time left, whose root has the same place in another folder.
    pub fn apart(&self) -> Result<Project<'a>, Failure> {
        let folder = Arc::new(Folder::new()?);
        let root = folder.path().join(self.root.strip_prefix(self.folder.path()).unwrap_or(Path::new("")));
        Ok(Project { time_left: self.time_left.clone(), ..Project::new(self.builder, folder, &root, self.owner) })
    }

    pub fn within<'p>(&self, file: &'p Path) -> &'p Path {
        file.strip_prefix(&self.root).unwrap_or(file)
    }

    pub fn naming(&self, file: &Path) -> Naming {
        Naming::of(self.within(file), &stem(file))
    }

    /// The likeliest programs first, so that they are built before the time runs out.
    pub fn in_order<'p>(&self, files: impl Iterator<Item = &'p PathBuf>) -> Vec<&'p Path> {
        files.map(PathBuf::as_path).sorted_by_cached_key(|file| self.naming(file)).collect()
    }

    /// A new name for what a compiler writes.
    pub fn output(&self, extension: &str) -> PathBuf {
        self.outputs.set(self.outputs.get() + 1);
        self.folder.path().join(format!("built-{}.{extension}", self.outputs.get()))
    }

    /// The files that are no sources, and run as they are.
    pub fn scripts(&self, files: &[PathBuf]) -> Vec<Built> {
        let script = |file: &PathBuf| {
            make_runnable(file);
            let obstacle = executable::obstacle(file, false);
            let obstacle = obstacle.map(|cause| Fault::compile_error(self.shortened(&cause)));
            Built::of(file, obstacle.map_or(Ok(vec![file.into()]), Err))
        };
        files.iter().filter(|file| !is_source(file) && executable::is_program(file)).map(script).collect()
    }

    fn shortened(&self, text: &str) -> String {
        let homes = [&self.root, self.folder.path()].map(|home| format!("{}/", home.display()));
        // A compiler shows the sources of the current folder as `./NAME`, which needs no shortening.
        homes.iter().filter(|home| *home != "./").fold(text.into(), |text, home| text.replace(home, ""))
    }

    pub fn program(&self, mut words: Vec<OsString>, directory: &Path, policy: Policy) -> Program {
        if policy.sandbox.is_some() {
            words[0] = self.builder.toolchains.path_of(&words[0]);
        }
        let directory = policy.starts_in_folder.then(|| directory.into());
        Program { words, directory, folder: Some(Arc::clone(&self.folder)), policy }
    }

    /// The compiler's output, or its first error.
    pub fn compile(&self, command: Vec<OsString>) -> Result<String, Fault> {
        self.try_compile(command)?.map_err(|output| self.error_in(&output))
    }

    pub fn error_in(&self, output: &str) -> Fault {
        first_error(&self.shortened(output))
    }

    /// The compiler's output, by whether it passed.
    pub fn try_compile(&self, command: Vec<OsString>) -> Result<Result<String, String>, Fault> {
        let compiler = command[0].clone();
        if which::which(&compiler).is_err() {
            return Err(self.lacks(format!("{compiler:?} is not installed")));
        }
        let cause = match self.run(command)? {
            ToolRun::Passed(output) => return Ok(Ok(output)),
            ToolRun::Failed(output) => return self.check_runs(compiler).map(|()| Err(output)),
            ToolRun::Late => format!("took more than {} s", self.builder.compile_time().as_secs()),
            ToolRun::Exceeded(Excess::Memory(_)) => format!("used more than {COMPILER_MEMORY_GB} GB"),
            ToolRun::Exceeded(excess) => excess.to_string(),
        };
        Err(Fault::compile_error(format!("the compiler {cause}")))
    }

    /// One student's language must not keep the class from being ranked.
    fn lacks(&self, cause: String) -> Fault {
        let advice = "; once that is mended, --resume with --student plays it";
        match self.owner {
            Owner::Student => Fault::compile_error(format!("the referee's machine cannot build it: {cause}{advice}")),
            _ => Failure::Usage(format!("cannot build a player: {cause}")).into(),
        }
    }

    /// A compiler that a sandbox hides is no fault of the player's.
    fn check_runs(&self, compiler: OsString) -> Result<(), Fault> {
        let flag = if compiler == "javac" { "-version" } else { "--version" };
        match self.run(vec![compiler.clone(), flag.into()])? {
            ToolRun::Failed(why) => Err(self.lacks(format!("{compiler:?} does not run: {:?}", why.trim()))),
            _ => Ok(()),
        }
    }

    fn run(&self, command: Vec<OsString>) -> Result<ToolRun, Fault> {
        if command.iter().map(|word| word.len() + size_of::<usize>()).sum::<usize>() > LONGEST_COMMAND {
            return Err(Fault::compile_error("there are too many sources for one command"));
        }
        let granted = self.time_left.get().min(self.builder.compile_time());
        if granted.is_zero() {
            return Ok(ToolRun::Late);
        }
        let mut policy = self.builder.compiler_policy(self.owner);
        if policy.starts_in_folder {
            policy.environment.added.push(("CARGO_HOME", self.folder.path().join("cargo").into()));
        }
        let program = self.program(command, self.folder.path(), policy);
        let mut unused = granted;
        let run = run_tool(&program, &mut unused, self.builder.stop)?;
        self.time_left.set(self.time_left.get() - (granted - unused));
        Ok(run)
    }
}
