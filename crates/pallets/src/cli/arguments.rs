//! The command line.

use crate::instance::MAX_SIDE;
use clap::{value_parser, Args, Parser, Subcommand};
use std::path::PathBuf;

/// Plans ordered retrieval from a sliding-puzzle warehouse
#[derive(Parser)]
#[command(name = "pallets", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub plan: Plan,
}

#[derive(Args)]
pub struct Plan {
    /// A file with ROWS COLS and the requested cells, or those numbers themselves, as in `pallets 3x2 3`
    #[arg(default_value = "-", value_name = "FILE")]
    pub instance: Vec<PathBuf>,
    /// Wall clock to spend on a shorter plan. Ctrl-C ends the search early
    #[arg(long, value_name = "MS", default_value_t = 8000)]
    pub budget_ms: u64,
    /// Count work in place of time, so that a seed always gives the same plan; 1 is about a millisecond
    #[arg(long, value_name = "N", conflicts_with = "budget_ms")]
    pub work: Option<u64>,
    /// Varies the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Write one object: plan, moves, lower_bound and proven
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Files {
    /// The file with the store and its order, or - for standard input
    pub instance: PathBuf,
    /// The file with the moves, or - for standard input
    pub plan: PathBuf,
}

#[derive(Args)]
pub struct Generate {
    /// The store's height
    #[arg(long, value_name = "R", value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub rows: u64,
    /// The store's width
    #[arg(long, value_name = "C", value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub cols: u64,
    /// The pallets in the order
    #[arg(long, value_name = "N")]
    pub requests: u64,
    /// The empty cells, of which the door is one
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub empty: u64,
    /// The same seed gives the same instance. Without one, a seed is drawn and printed
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Replays a plan, and shows its first illegal move
    Check {
        #[command(flatten)]
        files: Files,
        /// Write one object: valid, moves and cause
        #[arg(long)]
        json: bool,
    },
    /// Writes a page that plays a plan, up to its first illegal move
    Animate {
        #[command(flatten)]
        files: Files,
        /// Where the page goes; by default beside the plan
        #[arg(long, value_name = "PAGE.html")]
        output: Option<PathBuf>,
    },
    /// Writes a random instance
    Generate(Generate),
}
