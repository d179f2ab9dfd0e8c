//! Finds where the toolchains are installed.
//!
//! What `PATH` holds may be a version manager's shim, which would need the user's home. So each tool is asked where
//! it really lives, and a confined program starts it from there.

use crate::contest::in_parallel;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What a toolchain keeps in its home. The home may also be `~/.local`, or a project's own folder.
const PARTS: [&str; 11] =
    ["bin", "lib", "lib32", "lib64", "libexec", "include", "conf", "jre", "jmods", "release", "pyvenv.cfg"];
const PYTHON_QUESTION: &str =
    "import site, sys; print(sys.executable, sys.prefix, sys.base_prefix, site.getusersitepackages(), site.getuserbase(), sep='\\n')";

#[derive(Default)]
pub(super) struct Toolchains {
    /// By the name that it has on `PATH`.
    tools: Vec<(&'static str, PathBuf)>,
    folders: Vec<PathBuf>,
    /// What they would otherwise find from the user's home.
    variables: Vec<(&'static str, OsString)>,
}

type Ask<'a> = &'a (dyn Fn(Vec<OsString>) -> Option<String> + Sync);

impl Toolchains {
    pub fn find(ask: impl Fn(Vec<OsString>) -> Option<String> + Sync) -> Toolchains {
        let finders: [fn(Ask) -> Option<Toolchains>; 5] = [python, java, rust, gcc, node];
        let mut all = Toolchains::default();
        for found in in_parallel(&finders, finders.len(), |finder| finder(&ask)).into_iter().flatten() {
            all.tools.extend(found.tools);
            all.folders.extend(found.folders);
            all.variables.extend(found.variables);
        }
        all
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn path_of(&self, name: &OsString) -> OsString {
        self.tools.iter().find(|(known, _)| name == known).map_or(name.clone(), |(_, path)| path.into())
    }

    /// What a confined program needs to find them.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        [self.variables.clone(), vec![("PATH", self.search_path())]].concat()
    }

    /// A `PATH` on which scripts and compilers find the real tools. A system's folder would hide the others, so it is last.
    fn search_path(&self) -> OsString {
        let own = self.tools.iter().filter_map(|(_, path)| path.parent()).map(PathBuf::from);
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = own.sorted_by_key(|folder| folder.starts_with("/usr") || folder.starts_with("/bin"));
        std::env::join_paths(folders.chain(std::env::split_paths(&inherited)).unique()).unwrap_or(inherited.clone())
    }

    fn at(home: &Path, names: &[&'static str]) -> Toolchains {
        let tools = names.iter().map(|&name| (name, home.join("bin").join(name)));
        Toolchains {
            tools: tools.filter(|(_, path)| path.exists()).collect(),
            folders: parts_of(home),
            variables: Vec::new(),
        }
    }
}

fn parts_of(home: &Path) -> Vec<PathBuf> {
    // A conda environment spreads each package over its whole folder, and a cross compiler has one for its target.
    let environment = home.ancestors().find(|folder| folder.join("conda-meta").is_dir());
    let inside = home.read_dir().into_iter().flatten().flatten().map(|file| file.file_name());
    let parts =
        inside.filter(|name| PARTS.iter().any(|part| name == part) || name.to_string_lossy().contains("-linux-gnu"));
    parts.map(|part| home.join(part)).chain(environment.map(PathBuf::from)).collect()
}

fn command(words: &[&str]) -> Vec<OsString> {
    words.iter().map(OsString::from).collect()
}

fn python(ask: Ask) -> Option<Toolchains> {
    let answer = ask(command(&["python3", "-I", "-c", PYTHON_QUESTION]))?;
    let (users_base, users_packages, base, environment, program) = answer.lines().rev().map(Path::new).next_tuple()?;
    let folders = [parts_of(base), parts_of(environment), vec![users_packages.into(), program.into()]].concat();
    Some(Toolchains {
        tools: vec![("python3", program.into())],
        folders,
        variables: vec![("PYTHONUSERBASE", users_base.into())],
    })
}

fn java(ask: Ask) -> Option<Toolchains> {
    let answer = ask(command(&["javac", "-J-XshowSettings:properties", "-version"]))?;
    let runtime = answer.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
    // Up to JDK 8, the runtime is a folder within the kit.
    Some(Toolchains::at(Path::new(runtime.trim_end_matches("/jre")), &["javac", "java"]))
}

fn rust(ask: Ask) -> Option<Toolchains> {
    let answer = ask(command(&["rustc", "--print", "sysroot"]))?;
    Some(Toolchains::at(Path::new(answer.lines().last()?), &["rustc", "cargo"]))
}

fn node(ask: Ask) -> Option<Toolchains> {
    let answer = ask(command(&["node", "--print", "process.execPath"]))?;
    Some(Toolchains::at(Path::new(answer.lines().last()?).ancestors().nth(2)?, &["node"]))
}

fn gcc(ask: Ask) -> Option<Toolchains> {
    let answer = ask(command(&["gcc", "-print-search-dirs"]))?;
    // That is HOME/lib/gcc/TARGET/VERSION.
    let library = Path::new(answer.lines().find_map(|line| line.strip_prefix("install: "))?).canonicalize().ok()?;
    let mut found = Toolchains::at(library.ancestors().nth(4)?, &["gcc", "g++", "ar"]);
    // Where several versions share a home, the user's link says which one is meant.
    for (name, path) in &mut found.tools {
        let is_beside = |linked: &PathBuf| linked.parent() == path.parent() && !linked.ends_with("ccache");
        if let Some(linked) = which::which(*name).ok().and_then(|link| link.canonicalize().ok()).filter(is_beside) {
            *path = linked;
        }
    }
    Some(found)
}
