//! Builds Java. The compiler says what a file must be called, and its classes say which of them can start.

use super::language::Language;
use super::naming::Naming;
use super::project::{stem, words, Built, Project};
use crate::process::LARGEST_STACK_MB;
use crate::verdict::Fault;
use cafebabe::attributes::AttributeData;
use cafebabe::constant_pool::ConstantPoolItem;
use cafebabe::{ClassFile, MethodAccessFlags, MethodInfo, ParseOptions};
use grid::Utf8Reader;
use itertools::Itertools;
use regex::Regex;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};
use walkdir::WalkDir;

/// New objects get this part of the memory limit, so that garbage is collected long before the limit is near.
const MEMORY_PER_YOUNG_GENERATION: u64 = 8;
/// The statistics file would be outside the player's folder.
const RUNTIME_OPTIONS: [&str; 2] = ["-XX:+UseSerialGC", "-XX:-UsePerfData"];
const NEIGHBOURS: &str = "neighbours";

static MISNAMED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+):\d+: error: .* should be declared in a file named ([\w$]+\.java)")
        .expect("the pattern is valid")
});

struct Source<'a> {
    /// As the user named it.
    file: &'a Path,
    /// As the compiler gets it.
    copy: PathBuf,
}

/// The sources are copies, which may be changed.
pub(super) fn candidates(project: &Project, sources: &[&Path], files: &[PathBuf]) -> Vec<Built> {
    // On the class path, a module's declaration is only in the way.
    let sources = sources.iter().filter(|file| !file.ends_with("module-info.java")).copied().collect_vec();
    if sources.is_empty() {
        return Vec::new();
    }
    let all_broken = |fault: Fault| sources.iter().map(|file| Built::of(file, Err(fault.clone()))).collect();
    build(project, &sources, files).unwrap_or_else(all_broken)
}

fn build(project: &Project, files: &[&Path], all_files: &[PathBuf]) -> Result<Vec<Built>, Fault> {
    let unwritable = |error| Fault::compile_error(format!("a Java source cannot be prepared: {error}"));
    let judges_class = project.builder.judge().map(|judge| judge.java_class);
    let mut sources: Vec<Source> =
        files.iter().map(|file| prepare(file, judges_class)).try_collect().map_err(unwritable)?;
    let classes = project.output("classes");
    fs::create_dir(&classes).map_err(unwritable)?;
    let class_path = class_path(project, &classes, all_files);
    let mut found = compile_what_can_be(project, &mut sources, &classes, &class_path)?;
    for (name, file_name, used) in main_classes(&classes) {
        let class = name.rsplit('.').next().unwrap_or(&name).to_string();
        let package = PathBuf::from(name.replace('.', "/")).with_file_name(&file_name);
        let named = sources.iter().filter(|source| source.copy.ends_with(&file_name));
        let Some(source) = named.min_by_key(|source| !source.copy.ends_with(&package)) else { continue };
        let command = match judges_class {
            Some(wanted) if wanted != name => {
                Err(Fault::compile_error(format!("the judge starts the class {wanted}, and not {name}")))
            }
            _ => Ok([runtime(project), vec!["-cp".into(), class_path.clone(), name.into()]].concat()),
        };
        let is_used = |other: &&Source| used.iter().any(|class| other.copy.with_extension("").ends_with(class));
        let modules = sources.iter().filter(is_used).map(|other| other.file.into()).collect();
        found.push(Built { file: source.file.into(), class: Some(class), command, modules });
    }
    Ok(found)
}

/// The compiler refuses a byte-order mark, and a byte that is no UTF-8 even in a comment.
fn read_source(file: &Path) -> io::Result<String> {
    io::read_to_string(Utf8Reader::from(fs::File::open(file)?))
}

/// Puts the sources of `home` where the compiler looks for a class that it lacks. Their path may name their package.
pub(super) fn copy_neighbours(home: &Path, folder: &Path) -> io::Result<()> {
    let copies = folder.join(NEIGHBOURS).join(home.strip_prefix("/").unwrap_or(home));
    fs::create_dir_all(&copies)?;
    let neighbours = home.read_dir()?.flatten().filter(|file| Language::of(&file.path()) == Some(Language::Java));
    let mut readable = neighbours.filter_map(|file| Some((file.file_name(), read_source(&file.path()).ok()?)));
    readable.try_for_each(|(name, text)| fs::write(copies.join(name), text))
}

fn prepare<'a>(file: &'a Path, judges_class: Option<&str>) -> io::Result<Source<'a>> {
    let text = read_source(file)?;
    let copy = file.with_file_name(format!("{}.java", judges_class.map_or(stem(file), String::from)));
    // A copy of a read-only file is read-only too.
    fs::remove_file(file)?;
    fs::write(&copy, text)?;
    Ok(Source { file, copy })
}

/// The classes, the entry's libraries, and the folders in which its resources may be.
fn class_path(project: &Project, classes: &Path, files: &[PathBuf]) -> OsString {
    let libraries = files.iter().map(PathBuf::as_path).filter(|file| file.extension().is_some_and(|own| own == "jar"));
    let folders =
        files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|folder| folder.starts_with(&project.root));
    let is_root = |folder: &&Path| {
        *folder == project.root || ["resources", "src", "java"].iter().any(|name| folder.ends_with(name))
    };
    let parts = libraries.chain(folders.filter(is_root).unique()).filter(|part| !part.to_string_lossy().contains(':'));
    // One argument may have 128 KiB.
    let fitting = parts.scan(0, |length, part| {
        *length += part.as_os_str().len() + 1;
        (*length < 1 << 16).then_some(part)
    });
    std::env::join_paths([classes].into_iter().chain(fitting)).unwrap_or_else(|_| classes.into())
}

/// Leaves out the sources that have errors, such as tests that need JUnit, until the rest compiles. Returns those left out.
fn compile_what_can_be(
    project: &Project,
    sources: &mut Vec<Source>,
    classes: &Path,
    class_path: &OsString,
) -> Result<Vec<Built>, Fault> {
    let mut broken: Vec<Built> = Vec::new();
    let neighbours = WalkDir::new(project.folder.path().join(NEIGHBOURS)).contents_first(true).into_iter().flatten();
    let folders = neighbours.map(walkdir::DirEntry::into_path).filter(|path| path.is_dir());
    let source_path = std::env::join_paths(folders.chain([classes.into()])).unwrap_or_else(|_| classes.into());
    while !sources.is_empty() {
        let mut command = words("javac -J-Duser.language=en -J-XX:TieredStopAtLevel=1 -proc:none -encoding UTF-8");
        command.extend(RUNTIME_OPTIONS.map(|option| format!("-J{option}").into()));
        command.extend(["-sourcepath".into(), source_path.clone(), "-cp".into(), class_path.clone()]);
        command.extend(["-d".into(), classes.into()]);
        command.extend(sources.iter().map(|source| source.copy.clone().into()));
        let Err(output) = project.try_compile(command)? else { break };
        if project.builder.rules.judge.is_none() && rename_misnamed(&output, sources) {
            continue;
        }
        let errors_of = |source: &Source| {
            let place = format!("{}:", source.copy.display());
            let lines = output.lines().skip_while(|line| !(line.starts_with(&place) && line.contains(": error: ")));
            Some(lines.collect_vec().join("\n")).filter(|errors| !errors.is_empty())
        };
        // A source that fails only once another is gone has that one's error for its cause.
        let earlier = broken.iter().min_by_key(|built| project.naming(&built.file));
        let earlier =
            earlier.filter(|_| output.contains("error: cannot find symbol") || output.contains("does not exist"));
        let earlier = earlier.filter(|built| project.naming(&built.file) != Naming::Test);
        let earlier = earlier.and_then(|built| built.command.clone().err());
        let before = broken.len();
        sources.retain(|source| {
            let Some(errors) = errors_of(source) else { return true };
            broken.push(Built::of(source.file, Err(earlier.clone().unwrap_or_else(|| project.error_in(&errors)))));
            false
        });
        if broken.len() == before {
            return Err(project.error_in(&output));
        }
    }
    Ok(broken)
}

/// Judges take a public class in a file of any name. Returns whether any was renamed.
fn rename_misnamed(output: &str, sources: &mut [Source]) -> bool {
    let mut has_renamed = false;
    for found in MISNAMED.captures_iter(output) {
        let is_meant =
            |source: &&mut Source| source.copy == Path::new(&found[1]) && stem(&source.copy) == stem(source.file);
        let Some(source) = sources.iter_mut().find(is_meant) else { continue };
        let wanted = source.copy.with_file_name(&found[2]);
        if !wanted.exists() && fs::rename(&source.copy, &wanted).is_ok() {
            source.copy = wanted;
            has_renamed = true;
        }
    }
    has_renamed
}

/// Each with the name of its source file and the classes that it uses. From JDK 25 on, `main` need not be public, static or take arguments.
fn main_classes(folder: &Path) -> Vec<(String, String, Vec<String>)> {
    let is_main = |method: &MethodInfo| {
        let takes_arguments_or_none =
            ["([Ljava/lang/String;)V", "()V"].contains(&method.descriptor.to_string().as_str());
        method.name == "main" && takes_arguments_or_none && !method.access_flags.contains(MethodAccessFlags::PRIVATE)
    };
    let file_name = |class: &ClassFile| {
        class.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::SourceFile(name) => Some(name.to_string()),
            _ => None,
        })
    };
    let main_class = |file: walkdir::DirEntry| {
        let bytes = fs::read(file.path()).ok()?;
        let class = cafebabe::parse_class_with_options(&bytes, ParseOptions::default().parse_bytecode(false)).ok()?;
        let used = class.constantpool_iter().filter_map(|item| match item {
            ConstantPoolItem::ClassInfo(name) => Some(name.into_owned()),
            _ => None,
        });
        class.methods.iter().any(is_main).then_some((
            class.this_class.replace('/', "."),
            file_name(&class)?,
            used.collect(),
        ))
    };
    WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter_map(main_class).collect()
}

fn runtime(project: &Project) -> Vec<OsString> {
    let mut command = [words("java"), RUNTIME_OPTIONS.map(OsString::from).into()].concat();
    let policy = project.builder.player_policy(project.owner, Some(Language::Java));
    if policy.starts_in_folder {
        let folder = project.folder.path().display();
        command.extend(["java.io.tmpdir", "user.home"].map(|name| format!("-D{name}={folder}").into()));
        command.push("-Duser.name=player".into());
    }
    if let Some(limit) = policy.limits.memory_mb {
        let heap = project.builder.judge().map_or(limit, |judge| judge.java_heap_and_stack_mb);
        let young = (limit / MEMORY_PER_YOUNG_GENERATION).clamp(1, 64);
        let stack = heap.min(LARGEST_STACK_MB);
        command.extend(words(&format!("-Xmx{}m -Xss{stack}m -Xms{}m -Xmn{young}m", heap.max(2 * young), 2 * young)));
    }
    command
}
