//! The options that can decide a verdict.

use crate::judge::Judge;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const USUAL_SECONDS: f64 = 10.0;

/// As they were typed. `None` is the default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In MB.
    pub memory_limit: Option<u64>,
    pub judge: Option<Judge>,
    pub wrap: Option<String>,
}

impl Rules {
    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.time_limit.unwrap_or(USUAL_SECONDS)).unwrap_or_default()
    }

    /// Each option's flag, with its value unless that is the default.
    pub fn options(&self) -> [(&'static str, Option<String>); 4] {
        [
            ("--time-limit", self.time_limit.filter(|&limit| limit != USUAL_SECONDS).map(|limit| limit.to_string())),
            ("--memory-limit", self.memory_limit.map(|limit| limit.to_string())),
            ("--judge", self.judge.map(|judge| judge.ways().name.into())),
            ("--wrap", self.wrap.clone()),
        ]
    }

    pub fn arguments(&self) -> Vec<String> {
        self.options().into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}
