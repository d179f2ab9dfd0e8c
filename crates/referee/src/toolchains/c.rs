//! Builds C and C++. Each source becomes an object, and an object that defines `main` is a program.

use super::diagnostics::dependencies;
use super::language::{is_header, Language};
use super::project::{make_runnable, words, Built, Project};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use object::{Object, ObjectSymbol};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

struct Unit<'a> {
    source: &'a Path,
    object: PathBuf,
    /// Whether it defines `main`.
    compiled: Result<bool, Fault>,
    includes: Vec<PathBuf>,
}

fn is_c(source: &Path) -> bool {
    Language::of(source) == Some(Language::C)
}

fn compiler_for(source: &Path) -> Vec<OsString> {
    words(if is_c(source) { "gcc -x c" } else { "g++ -x c++" })
}

/// Lists the files that a source includes.
pub(super) fn listing_command(source: &Path, listing: &Path) -> Vec<OsString> {
    [compiler_for(source), vec!["-MM".into(), source.into(), "-MF".into(), listing.into()]].concat()
}

pub(super) fn candidates(project: &Project, sources: &[&Path], files: &[PathBuf]) -> Vec<Built> {
    let search = search_options(project, files);
    let mut units = sources.iter().map(|source| compile(project, source, &search)).collect_vec();
    let objects = units.iter().map(|unit| unit.object.clone()).collect_vec();
    // A source that another includes need not compile by itself.
    let included = units.iter().flat_map(|unit| unit.includes.clone()).collect_vec();
    units.retain(|unit| unit.compiled.is_ok() || !included.iter().any(|file| file == unit.source));
    let built = |unit: &Unit| match &unit.compiled {
        Ok(true) => {
            let command = link(project, unit, &units);
            let missed = units.iter().filter(|other| other.compiled.is_err() && command.is_err());
            Some(Built {
                modules: missed.map(|other| other.source.into()).collect(),
                ..Built::of(unit.source, command)
            })
        }
        Ok(false) => None,
        Err(fault) => Some(Built::of(unit.source, Err(fault.clone()))),
    };
    let found = units.iter().filter_map(built).collect();
    objects.iter().for_each(|object| drop(fs::remove_file(object)));
    found
}

/// A header is found from any folder above it, as a project's own `-I` would allow, but never hides the system's.
fn search_options(project: &Project, files: &[PathBuf]) -> Vec<OsString> {
    let folders =
        files.iter().filter(|file| is_header(file)).filter_map(|header| header.parent()).unique().collect_vec();
    let above = folders.iter().flat_map(|folder| folder.ancestors()).filter(|folder| folder.starts_with(&project.root));
    let quoted = folders.iter().flat_map(|folder| ["-iquote".into(), folder.into()]);
    quoted.chain(above.unique().flat_map(|folder| ["-idirafter".into(), folder.into()])).collect()
}

fn compile<'a>(project: &Project, source: &'a Path, search: &[OsString]) -> Unit<'a> {
    let object = project.output("o");
    let listing = object.with_extension("d");
    let mut command = [compiler_for(source), words("-O2 -c -MD")].concat();
    if let Some(judge) = project.builder.judge() {
        command.extend(judge.c_options.iter().map(OsString::from));
        command.extend((!is_c(source)).then(|| judge.cpp_standard.into()));
    }
    command.extend_from_slice(search);
    command.extend([source.into(), "-o".into(), object.clone().into()]);
    let compiled = project.compile(command).map(|_| defines_main(&object));
    let includes = dependencies(&listing).into_iter().filter(|file| file.starts_with(&project.root)).collect();
    let _ = fs::remove_file(listing);
    Unit { source, object, compiled, includes }
}

fn defines_main(object: &Path) -> bool {
    let name = if cfg!(target_os = "macos") { "_main" } else { "main" };
    let bytes = fs::read(object).unwrap_or_default();
    let is_main = |symbol: object::Symbol| symbol.name() == Ok(name) && !symbol.is_undefined();
    object::File::parse(&*bytes).is_ok_and(|file| file.symbols().any(is_main))
}

fn link(project: &Project, main: &Unit, units: &[Unit]) -> Result<Vec<OsString>, Fault> {
    let is_helper =
        |unit: &&Unit| matches!(unit.compiled, Ok(false)) && !main.includes.iter().any(|file| file == unit.source);
    let shared_folders =
        |unit: &&Unit| unit.source.iter().zip(main.source).take_while(|(one, other)| one == other).count();
    let helpers =
        units.iter().filter(is_helper).sorted_by_key(|unit| std::cmp::Reverse(shared_folders(unit))).collect_vec();
    let is_all_c = is_c(main.source) && helpers.iter().all(|unit| is_c(unit.source));
    let binary = project.output("x");
    let mut command = vec![
        if is_all_c { "gcc" } else { "g++" }.into(),
        "-o".into(),
        binary.clone().into(),
        main.object.clone().into(),
    ];
    if let Some(judge) = project.builder.judge().filter(|_| !is_all_c) {
        let prelude = project.output("cc");
        fs::write(&prelude, judge.cpp_prelude).map_err(|error| Failure::cannot("write a source", error))?;
        command.push(prelude.into());
    }
    let objects = helpers.iter().map(|unit| OsString::from(&unit.object)).collect_vec();
    let link_with = |inputs: &[OsString]| project.compile([&command, inputs, &["-lm".into()]].concat());
    let mut linked = link_with(&objects);
    if linked.is_err() && !objects.is_empty() {
        // From a library the linker takes only what it needs, nearest first, which leaves out tests and older copies.
        let library = [OsString::from(project.output("a"))];
        let archived = project.compile([&words("ar rcs"), &library[..], &objects].concat());
        linked = archived.and_then(|_| link_with(&library));
    }
    // What the linker misses is mostly in a source that did not compile.
    linked.map_err(|fault| units.iter().find_map(|unit| unit.compiled.clone().err()).unwrap_or(fault))?;
    make_runnable(&binary);
    Ok(vec![binary.into()])
}
