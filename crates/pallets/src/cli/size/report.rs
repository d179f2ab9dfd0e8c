//! What `size` has learnt, in sentences and cells, for the terminal and the page.

use crate::cli::columns::fitted;
use crate::cli::simulate::table::{counted, store_with, unit};
use itertools::Itertools;
use pallets::simulation::{Design, Limit, Limits, Sizing};

pub struct Report<'a> {
    pub sizing: &'a Sizing,
    pub limits: &'a Limits,
    pub step_seconds: Option<f64>,
}

pub fn cost(design: &Design) -> String {
    ((design.cost * 100.0).round() / 100.0).to_string()
}

pub fn passes(design: &Design) -> String {
    format!("{} of {}", design.passes, design.runs)
}

/// What stopped its runs.
pub fn faults(design: &Design) -> String {
    let unserved = (design.unserved > 0).then(|| "a request unserved".into());
    design.broken.keys().map(Limit::to_string).chain(unserved).join(", ")
}

fn described(design: &Design) -> String {
    format!("{}, at a cost of {}", store_with(design.robots, design.empty), cost(design))
}

impl Report<'_> {
    fn wait(&self, steps: f64) -> String {
        format!("{:.1}", steps / unit(self.step_seconds))
    }

    pub fn unit(&self) -> &str {
        self.step_seconds.map_or("steps", |_| "minutes")
    }

    /// The answer, a sentence for each line.
    pub fn verdict(&self) -> Vec<String> {
        let Sizing { best, next, designs, partial, .. } = self.sizing;
        let kept = |design: &Design| format!("It kept the limits in {} runs.", passes(design));
        match (best, next) {
            (Some(best), next) => {
                let dearer = match next {
                    Some(next) => format!("The next dearer has {}.", described(next)),
                    None if *partial => "The search for the next dearer was interrupted.".into(),
                    None => "No dearer design passes.".into(),
                };
                vec![format!("The best design has {}.", described(best)), kept(best), dearer]
            }
            (None, _) if *partial => {
                let lead = designs.iter().find(|design| !design.has_failed());
                let lead =
                    lead.map(|lead| [format!("The cheapest that has not failed has {}.", described(lead)), kept(lead)]);
                ["The search was interrupted.".into()].into_iter().chain(lead.into_iter().flatten()).collect()
            }
            (None, _) => self.why_none_passes(),
        }
    }

    fn why_none_passes(&self) -> Vec<String> {
        let Sizing { designs, doors_alone, .. } = self.sizing;
        let largest = designs
            .last()
            .map(|own| format!("The largest, with {}, fails by: {}.", store_with(own.robots, own.empty), faults(own)));
        let forbidden = doors_alone.iter().filter(|&(limit, wait)| *wait > self.limits[limit]);
        let forbidden = forbidden.map(|(limit, &wait)| format!("{limit}={}", self.wait(wait))).join(", ");
        let doors = match forbidden.is_empty() {
            true => "The doors alone do not forbid it: with pallets that move in no time, they would keep the limits."
                .into(),
            false => format!(
                "The doors alone forbid it: even with pallets that move in no time, their queues give {forbidden} {}.",
                self.unit()
            ),
        };
        ["No design passes.".into()].into_iter().chain(largest).chain([doors]).collect()
    }

    /// The headings, and a row for each limit of the best design.
    pub fn margins(&self) -> Option<Vec<Vec<String>>> {
        let row = |(limit, &worst): (&Limit, &f64)| {
            let allowed = self.limits[limit];
            vec![limit.to_string(), self.wait(allowed), self.wait(worst), self.wait(allowed - worst)]
        };
        let headings = ["limit", self.unit(), "worst pass", "margin"].map(String::from).into();
        Some([headings].into_iter().chain(self.sizing.best.as_ref()?.waits.iter().map(row)).collect())
    }

    fn trials(&self) -> Option<String> {
        let Sizing { designs, .. } = self.sizing;
        let has_robots = designs.first()?.robots.is_some();
        let row = |design: &Design| {
            let robots = design.robots.unwrap_or(0).to_string();
            let faults = Some(faults(design)).filter(|faults| !faults.is_empty());
            [robots, design.empty.to_string(), cost(design), passes(design), faults.unwrap_or("-".into())]
        };
        let headings = ["robots", "empty", "cost", "passes", "failed by"].map(String::from);
        let rows = [headings].into_iter().chain(designs.iter().map(row));
        Some(fitted(&rows.map(|row| row[usize::from(!has_robots)..].to_vec()).collect_vec(), 2))
    }

    /// Of the cheaper designs.
    pub fn left_out(&self) -> Option<String> {
        let Sizing { best, others, partial, .. } = self.sizing;
        let count = others.iter().filter(|other| best.as_ref().is_none_or(|best| other.cost < best.cost)).count();
        let designs = counted(count, if best.is_some() { "cheaper design" } else { "design" });
        (count > 0 && (best.is_some() || !partial))
            .then(|| format!("The search left out {designs}, since a larger one failed its first two runs."))
    }

    pub fn text(&self) -> String {
        let verdict = self.verdict().join("\n") + "\n";
        let margins = self.margins().map(|rows| fitted(&rows, 1));
        let left_out = self.left_out().map(|sentence| sentence + "\n").unwrap_or_default();
        let trials = self.trials().map(|table| table + &left_out);
        [Some(verdict), margins, trials].into_iter().flatten().join("\n")
    }
}
