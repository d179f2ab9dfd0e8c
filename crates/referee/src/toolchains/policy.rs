//! Decides what each compiler and each player may do.

use super::builder::Builder;
use super::language::Language;
use crate::process::{Limits, Policy, LARGEST_STACK_MB};

pub(super) const COMPILER_MEMORY_GB: u64 = 2;
const ENTRY_MEMORY_MB: u64 = 1024;
/// The sandbox hides the list of users, and the settings of OpenSSL, without which Node would not start.
const IN_SANDBOX: [(&str, &str); 3] = [("USER", "player"), ("LOGNAME", "player"), ("OPENSSL_CONF", "/dev/null")];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    /// A built-in opponent, which no wrapper needs to hide.
    Referee,
    User,
    Student,
}

impl Builder<'_> {
    /// `language` is `None` for what runs as it is.
    pub fn player_policy(&self, owner: Owner, language: Option<Language>) -> Policy {
        let is_entry = owner == Owner::Student;
        let is_java = language == Some(Language::Java);
        let judges = self.judge().map(|judge| if is_java { judge.java_memory_mb } else { judge.address_space_mb });
        let memory_mb = self.rules.memory_limit.or(judges).or(is_entry.then_some(ENTRY_MEMORY_MB));
        // Java's runtime and the user's sandbox both need threads and address space of their own.
        let is_strict = judges.is_some() && !is_java && !self.wrapper.is_used();
        let limits = Limits {
            memory_mb,
            stack_mb: memory_mb.map(|limit| limit.min(LARGEST_STACK_MB)),
            address_space_mb: memory_mb.filter(|_| is_strict),
            is_single_threaded: is_strict,
        };
        let starts_in_folder = is_entry || (judges.is_some() && language.is_some());
        Policy { limits, starts_in_folder, ..self.confined(owner, owner != Owner::Referee) }
    }

    pub(super) fn compiler_policy(&self, owner: Owner) -> Policy {
        let is_entry = owner == Owner::Student;
        let limits = Limits { memory_mb: Some(COMPILER_MEMORY_GB << 10), ..Limits::default() };
        Policy { limits, starts_in_folder: is_entry, ..self.confined(owner, is_entry || self.wrapper.names_folder()) }
    }

    fn confined(&self, owner: Owner, is_wrapped: bool) -> Policy {
        let sandbox = self.sandbox.clone().filter(|_| owner == Owner::Student);
        let mut environment = self.environment.clone();
        if sandbox.is_some() {
            environment.added.extend(self.toolchains.variables());
            environment.added.push(("PYTHONPATH", self.prelude.path().into()));
            environment.added.extend(IN_SANDBOX.map(|(name, value)| (name, value.into())));
        }
        let wrapper = if is_wrapped { self.wrapper.clone() } else { Default::default() };
        Policy { environment, sandbox, wrapper, ..Policy::default() }
    }
}
