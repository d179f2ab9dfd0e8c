//! What each part of the player gains: the share of the misses that it saves, on the same boards.

use crate::ratio::Ratio;
use crate::{ClassFiles, Setup};
use battleship::Player;
use clap::{Args, ValueEnum};
use gridworks_tuning::classes::Class;
use itertools::Itertools;
use referee::{Board, Placement};

const CLASSES_NAMED: usize = 2;
const WORK_FACTOR: u64 = 4;

#[derive(Args)]
pub struct Ablation {
    #[command(flatten)]
    files: ClassFiles,
    /// The rows of the table
    #[arg(long, value_enum, value_delimiter = ',', default_value = "networks,endgame,prior,work,more-work")]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Networks,
    Endgame,
    Prior,
    Work,
    /// The player does not have this one
    MoreWork,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Part::Networks => "The networks",
            Part::Endgame => "The endgame search",
            Part::Prior => "The learned placement",
            Part::Work => "The last three quarters of the work",
            Part::MoreWork => "Four times as much work",
        }
    }

    /// The player with this part taken away, or else added.
    fn switched(self, setup: Setup) -> Setup {
        match self {
            Part::Networks => Setup { change: Player::without_networks, ..setup },
            Part::Endgame => Setup { change: Player::without_endgame, ..setup },
            Part::Prior => Setup { change: Player::without_learning, ..setup },
            Part::Work => Setup { work: setup.work / WORK_FACTOR, ..setup },
            Part::MoreWork => Setup { work: setup.work * WORK_FACTOR, ..setup },
        }
    }
}

/// One class under one placement, with the misses of the player as it is.
struct Played {
    class: Class,
    name: String,
    boards: Vec<Board>,
    misses: Vec<f64>,
}

impl Played {
    fn new(class: Class, placement: Placement, setup: &Setup) -> Result<Played, String> {
        let boards = class.draw(setup.sets, setup.seed, placement)?;
        let name = format!("{} ({placement:?})", class.name).to_lowercase();
        Ok(Played { misses: setup.misses(&class, &boards), class, name, boards })
    }

    /// The misses with the part over those without it.
    fn ratio(&self, part: Part, setup: &Setup) -> Ratio {
        let switched = part.switched(setup.clone()).misses(&self.class, &self.boards);
        match part {
            Part::MoreWork => Ratio::of(&switched, &self.misses),
            _ => Ratio::of(&self.misses, &switched),
        }
    }
}

fn gain(ratio: Ratio) -> String {
    format!("{:.2}% ± {:.2}", 100.0 * (1.0 - ratio.value), 100.0 * ratio.margin)
}

impl Ablation {
    pub(crate) fn run(&self, setup: &Setup) -> Result<(), String> {
        let pairs = self.files.read()?.into_iter().cartesian_product([Placement::Sequential, Placement::Uniform]);
        let played: Vec<Played> = pairs.map(|(class, placement)| Played::new(class, placement, setup)).try_collect()?;
        println!("| Part | Misses saved | Surest gains |\n|---|---:|---|");
        for &part in &self.parts {
            let ratios = played.iter().map(|own| own.ratio(part, setup)).collect_vec();
            let upper_end = |ratio: &Ratio| ratio.value + ratio.margin;
            let surest = played.iter().zip(&ratios).sorted_by(|a, b| upper_end(a.1).total_cmp(&upper_end(b.1)));
            let mut named = surest.take(CLASSES_NAMED).map(|(own, &ratio)| format!("{} {}", own.name, gain(ratio)));
            println!("| {} | {} | {} |", part.name(), gain(Ratio::geomean(&ratios)), named.join(", "));
        }
        Ok(())
    }
}
