//! The real judges whose ways the referee can copy. The figures are from each judge's published sources.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Judge {
    /// Jutge.org: one source file, its compiler options, 128 MB of address space and one thread
    Jutge,
}

pub(crate) struct Ways {
    pub name: &'static str,
    pub address_space_mb: u64,
    pub compile_time: Duration,
    pub c_options: &'static [&'static str],
    pub cpp_standard: &'static str,
    /// A C++ source that is linked in, for what the judge does before `main`.
    pub cpp_prelude: &'static str,
    pub rust_edition: &'static str,
    pub java_class: &'static str,
    pub java_heap_and_stack_mb: u64,
    pub java_memory_mb: u64,
}

const UNTIED_STREAMS: &str = "#include <iostream>
static const bool is_untied = (std::ios::sync_with_stdio(false), std::cin.tie(nullptr), true);
";

impl Judge {
    pub fn ways(self) -> Ways {
        match self {
            Judge::Jutge => Ways {
                name: "jutge",
                address_space_mb: 128,
                compile_time: Duration::from_secs(30),
                c_options: &["-D_JUDGE_", "-DNDEBUG"],
                cpp_standard: "-std=c++17",
                cpp_prelude: UNTIED_STREAMS,
                rust_edition: "2015",
                java_class: "Main",
                java_heap_and_stack_mb: 1024,
                java_memory_mb: 2048,
            },
        }
    }
}
