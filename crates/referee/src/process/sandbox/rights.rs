//! The files that a confined program may use beside its own folder and its toolchain.

use itertools::Itertools;
use std::path::{Path, PathBuf};

/// It may read and run these. A final `*` stands for any ending of the name.
/// `/proc` as a whole is missing on purpose: it shows the referee's command line.
const READABLE: [&str; 6] = [
    // Installed software.
    "/usr /bin /sbin /lib* /nix/store /gnu/store /snap /home/linuxbrew/.linuxbrew",
    // What the loader and the C library read.
    "/etc/ld.so.* /etc/ld-musl-* /etc/localtime",
    // Settings that distributions move out of a toolchain's folder.
    "/etc/java* /etc/python* /etc/crypto-policies",
    "/dev/zero /dev/random /dev/urandom",
    // The cores and the memory, by which runtimes size themselves.
    "/proc/cpuinfo /proc/meminfo /proc/stat",
    "/sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage",
];

/// It may also write this one.
pub(super) const WRITABLE: &str = "/dev/null";

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|file| file.path())
}

fn matches(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = Path::new(start).parent().unwrap_or(Path::new("/"));
    files_in(folder).filter(|path| path.to_string_lossy().starts_with(start)).collect()
}

/// Landlock can only allow. So a folder that holds something private is replaced by its other contents.
fn without(path: PathBuf, private: &[PathBuf]) -> Vec<PathBuf> {
    if !private.iter().any(|hidden| hidden.starts_with(&path) && *hidden != path) {
        return vec![path];
    }
    let others = files_in(&path).filter(|inner| !inner.is_symlink() && !private.contains(inner));
    others.flat_map(|inner| without(inner, private)).collect()
}

pub(super) fn readable(toolchains: &[PathBuf], private: &[PathBuf]) -> Vec<PathBuf> {
    let private = private.iter().filter_map(|path| path.canonicalize().ok()).collect_vec();
    let system = READABLE.iter().flat_map(|line| line.split(' ')).flat_map(matches);
    let roots = system.chain(toolchains.iter().cloned()).filter_map(|path| path.canonicalize().ok());
    roots.unique().flat_map(|root| without(root, &private)).filter(|path| path.to_str().is_some()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_private_within_a_toolchain_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for inner in ["bin", "src/other", "src/contest/venv"] {
            std::fs::create_dir_all(root.join(inner)).unwrap();
        }
        std::os::unix::fs::symlink("src/contest", root.join("link")).unwrap();
        let found = readable(&[root.clone(), root.join("src/contest/venv")], &[root.join("src/contest")]);
        let found = found.iter().filter_map(|path| path.strip_prefix(&root).ok()?.to_str()).sorted().collect_vec();
        assert_eq!(found, ["bin", "src/contest/venv", "src/other"]);
    }
}
