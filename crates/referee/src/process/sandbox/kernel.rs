//! Has the kernel enforce the rights and the list of calls.

use super::{calls, rights};
use landlock::{
    make_bitflags, path_beneath_rules, Access, AccessFs, BitFlags, CompatLevel, Compatible, LandlockStatus, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, ABI,
};
use rustix::thread::{set_capabilities, CapabilitySet, CapabilitySets};
use seccompiler::{apply_filter, BpfProgram};
use std::io;
use std::path::{Path, PathBuf};

/// The first version that keeps signals within the sandbox. Later ones add nothing that the filter leaves open.
const WANTED_ABI: u8 = 6;

/// The referee goes through a program's folder with its own rights, so it must meet no link, pipe or device there.
const NEVER_MADE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{MakeSym | MakeFifo | MakeSock | MakeChar | MakeBlock});

/// The crate's default is to go on without what the kernel lacks.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub fn check() -> io::Result<()> {
    let restricted = std::thread::spawn(|| {
        // This asks the kernel, and binds only a thread that ends at once.
        Ruleset::default().handle_access(AccessFs::Execute).and_then(Ruleset::create)?.restrict_self()
    });
    let status = restricted.join().expect("the thread does not panic").map_err(io::Error::other)?;
    match status.landlock {
        LandlockStatus::Available { .. } => Ok(()),
        LandlockStatus::NotEnabled => Err(io::Error::other("Landlock is disabled; add it to the kernel's lsm= option")),
        LandlockStatus::NotImplemented => {
            Err(io::Error::other("it offers no Landlock, which needs Linux 5.13 or later"))
        }
    }
}

pub fn enter(readable: &[PathBuf], own_folder: &Path, newest_abi: u8) -> io::Result<()> {
    let abi = ABI::from(i32::from(newest_abi.min(WANTED_ABI)));
    let scopes_signals = newest_abi >= WANTED_ABI && strict().scope(Scope::Signal).is_ok();
    let status = restrict_files(readable, own_folder, abi, scopes_signals).map_err(io::Error::other)?;
    if status == RulesetStatus::NotEnforced {
        return Err(io::ErrorKind::Unsupported.into());
    }
    // Landlock has set no_new_privs, so not even root gets these back by running a program.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    calls::filters(scopes_signals).map_err(io::Error::other)?.iter().try_for_each(apply)
}

pub fn forbid_threads() -> io::Result<()> {
    apply(&calls::without_threads().map_err(io::Error::other)?)
}

fn restrict_files(
    readable: &[PathBuf],
    own_folder: &Path,
    abi: ABI,
    scopes_signals: bool,
) -> Result<RulesetStatus, RulesetError> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if scopes_signals {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    let restricted = ruleset
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules([rights::WRITABLE], AccessFs::from_file(abi)))?
        .add_rules(path_beneath_rules([own_folder], AccessFs::from_all(abi) & !NEVER_MADE))?
        .restrict_self()?;
    Ok(restricted.ruleset)
}

fn apply(filter: &BpfProgram) -> io::Result<()> {
    apply_filter(filter).map_err(io::Error::other)
}
