//! The page of a simulation: its table, a plot of the waits, and the first run as an animation.

use super::{table, Run};
use crate::animate::{Page, Request, Steps};
use crate::live::Day;
use crate::{Instance, Move};
use itertools::Itertools;
use minijinja::context;
use plotters::prelude::*;

/// The animation ends after about so many.
const MOST_MOVES: usize = 2_000_000;
const MOST_REQUESTS: usize = 100_000;
const PLOT_SIZE: (u32, u32) = (460, 320);
/// Okabe and Ito's, which stay apart for readers who are colour-blind.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// The start of a day, as far as a page can hold it.
#[derive(Default)]
pub struct Recording {
    steps: Steps,
    requests: Vec<Request>,
    is_cut: bool,
}

impl Recording {
    /// Steps that were skipped have moved nothing.
    pub fn add_step(&mut self, step: u64, moves: &[Move]) {
        while self.steps.count < step && self.steps.moves() < MOST_MOVES {
            self.steps.push(if self.steps.count + 1 == step { moves } else { &[] });
        }
        self.is_cut = self.steps.count < step;
    }

    pub fn with_requests(mut self, day: &Day) -> Recording {
        if let Some(first_left_out) = day.outcomes.get(MOST_REQUESTS) {
            self.steps.count = self.steps.count.min(first_left_out.arrival.step);
            self.is_cut = true;
        }
        let shown = day.outcomes.iter().take(MOST_REQUESTS).filter(|outcome| outcome.arrival.step <= self.steps.count);
        let requests = shown.sorted_by_key(|outcome| outcome.served).map(|outcome| {
            let step = Some(outcome.served).filter(|&served| served <= self.steps.count);
            Request {
                pallet: outcome.arrival.pallet,
                arrival: outcome.arrival.step,
                step,
                door: step.map(|_| outcome.door),
            }
        });
        Recording { requests: requests.collect(), ..self }
    }
}

/// `store` is that of the first run.
pub fn render(title: &str, store: &Instance, mut runs: Vec<Run>) -> String {
    let Recording { steps, requests, is_cut } = runs[0].recording.take().unwrap_or_default();
    let mut svg = String::new();
    let lines = lines(&runs);
    plot(&lines, &runs, &mut svg).expect("a string takes any drawing");
    let legend = lines.iter().map(|Line { name, colour: RGBColor(red, green, blue), .. }| {
        context! { name, colour => format!("rgb({red} {green} {blue})") }
    });
    let results = context! {
        headings => table::HEADINGS,
        rows => runs.iter().map(table::cells).collect_vec(),
        warnings => table::warnings(&runs),
        plot => svg,
        legend => legend.collect_vec(),
        shown => runs[0],
        is_cut,
    };
    Page { title, instance: store, steps, requests, fault: None, results: Some(results) }.render()
}

struct Line<'a> {
    name: String,
    colour: RGBColor,
    runs: Vec<&'a Run>,
}

/// With one rate, or a log, the plot is against the empty cells.
fn is_by_rate(runs: &[Run]) -> bool {
    !runs.iter().map(|run| run.rate).all_equal()
}

fn lines(runs: &[Run]) -> Vec<Line<'_>> {
    let name = |run: &Run| match run.rate {
        _ if is_by_rate(runs) => format!("{} empty", run.empty),
        Some(rate) => format!("rate {rate}"),
        None => "the log".into(),
    };
    let line = |(own, &colour): (String, _)| Line {
        runs: runs.iter().filter(|run| name(run) == own).collect(),
        name: own,
        colour,
    };
    runs.iter().map(name).unique().zip(COLOURS.iter().cycle()).map(line).collect()
}

/// A run that can't keep up is a cross, which goes no higher than the top, so that it does not flatten the others.
fn plot(lines: &[Line], runs: &[Run], svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    let across = |run: &Run| run.rate.filter(|_| is_by_rate(runs)).unwrap_or(run.empty as f64);
    let highest = |run: &Run| run.figures.interval.map_or(run.figures.mean_wait, |[_, high]| high);
    let steady = runs.iter().filter(|run| run.figures.keeps_up != Some(false)).map(highest).reduce(f64::max);
    let top =
        1.15 * runs.iter().map(highest).fold(1.0, f64::max).min(steady.map_or(f64::MAX, |wait| 1.5 * wait.max(1.0)));
    let right = 1.08 * runs.iter().map(across).fold(0.0, f64::max);
    let area = SVGBackend::with_string(svg, PLOT_SIZE).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(0.0..right, 0.0..top)?;
    let plain = |value: &f64| ((value * 1e9).round() / 1e9).to_string();
    chart
        .configure_mesh()
        .x_desc(if is_by_rate(runs) { "requests for each step" } else { "empty cells" })
        .y_desc("mean wait, in steps")
        .x_labels(7)
        .y_labels(7)
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .max_light_lines(0)
        .label_style(("sans-serif", 17))
        .draw()?;
    let point = |run: &Run| (across(run), run.figures.mean_wait.min(0.98 * top));
    for Line { colour, runs, .. } in lines {
        let stroke = colour.stroke_width(2);
        let (steady, overloaded): (Vec<&Run>, Vec<&Run>) =
            runs.iter().partition(|run| run.figures.keeps_up != Some(false));
        chart.draw_series(LineSeries::new(steady.iter().map(|run| point(run)), stroke))?;
        chart.draw_series(steady.iter().map(|run| Circle::new(point(run), 4, colour.filled())))?;
        chart.draw_series(overloaded.iter().map(|run| Cross::new(point(run), 5, stroke)))?;
        let bar = |run: &&Run| Some(PathElement::new(run.figures.interval?.map(|wait| (across(run), wait)), stroke));
        chart.draw_series(steady.iter().filter_map(bar))?;
    }
    Ok(area.present()?)
}
