//! Plots the mean waits: by the hour of a log, by the rate, or else by the robots or the empty cells.

use super::table::{counted, store_of, unit};
use chrono::{Days, NaiveDate};
use itertools::Itertools;
use pallets::simulation::{Hour, Run};
use plotters::prelude::*;
use serde::Serialize;

const SIZE: (u32, u32) = (460, 320);
/// Okabe and Ito's, which stay apart for readers who are colour-blind. More lines get hues that are evenly spaced.
const COLOURS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233), (0, 0, 0)];
/// The top of the plot is at most so many times the wait that half of the points stay under.
const MOST_TIMES_MEDIAN: f64 = 4.0;

#[derive(Serialize)]
pub struct Plot {
    svg: String,
    size: (u32, u32),
    /// Each line's name and colour.
    legend: Vec<(String, (u8, u8, u8))>,
    /// Where each point is drawn, with its run and any hour since the first midnight.
    targets: Vec<((i32, i32), usize, Option<i64>)>,
}

struct Point {
    line: String,
    run: usize,
    hour: Option<i64>,
    across: f64,
    wait: f64,
    interval: Option<[f64; 2]>,
    keeps_up: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Across {
    Hour,
    Day,
    Rate,
    Robots,
    Empty,
}

fn hours_in(hour: &Hour) -> i64 {
    24 * (hour.day - 1) + hour.hour
}

fn points(runs: &[Run], across: Across, unit: f64) -> Vec<Point> {
    let of_run = |(index, run): (usize, &Run)| {
        let figures = &run.figures;
        let Some(mean_wait) = figures.mean_wait else { return Vec::new() };
        let point = |across: f64, wait: f64, line: String| Point {
            line,
            run: index,
            hour: None,
            across,
            wait: wait / unit,
            interval: figures.interval.map(|ends| ends.map(|end| end / unit)),
            keeps_up: figures.keeps_up != Some(false),
        };
        let of_hour = |own: &Hour| {
            let place = hours_in(own) as f64 / if across == Across::Day { 24.0 } else { 1.0 };
            Point { hour: Some(hours_in(own)), ..point(place, own.mean_wait, store_of(run)) }
        };
        match across {
            Across::Hour | Across::Day => figures.hours.iter().map(of_hour).collect(),
            Across::Rate => vec![point(run.rate.unwrap_or(0.0), mean_wait, store_of(run))],
            Across::Robots => {
                vec![point(run.robots.unwrap_or(0) as f64, mean_wait, counted(run.empty, "empty cell"))]
            }
            Across::Empty => vec![point(
                run.empty as f64,
                mean_wait,
                run.rate.map_or("the log".into(), |rate| format!("rate {rate}")),
            )],
        }
    };
    runs.iter().enumerate().flat_map(of_run).collect()
}

pub fn plot(runs: &[Run], step_seconds: Option<f64>) -> Plot {
    let hours = runs.iter().flat_map(|run| &run.figures.hours).minmax_by_key(|hour| hours_in(hour)).into_option();
    let across = match hours {
        Some((first, last)) if hours_in(last) - hours_in(first) < 24 => Across::Hour,
        Some(_) => Across::Day,
        _ if !runs.iter().map(|run| run.rate).all_equal() => Across::Rate,
        _ if !runs.iter().map(|run| run.robots).all_equal() => Across::Robots,
        _ => Across::Empty,
    };
    let points = points(runs, across, unit(step_seconds));
    let names = points.iter().map(|point| point.line.clone()).unique().collect_vec();
    let colour = |index: usize| match names.len() <= COLOURS.len() {
        true => COLOURS[index],
        false => HSLColor(index as f64 / names.len() as f64, 0.85, [0.3, 0.5][index % 2]).rgb(),
    };
    let legend = names.iter().enumerate().map(|(index, name)| (name.clone(), colour(index))).collect();
    let mut plot = Plot { svg: String::new(), size: SIZE, legend, targets: Vec::new() };
    let first_date = hours.and_then(|(first, _)| first.date?.checked_sub_days(Days::new(first.day as u64 - 1)));
    plot.draw(&points, across, first_date, if step_seconds.is_some() { "minutes" } else { "steps" })
        .expect("a string takes any drawing");
    plot
}

/// One slow run must not flatten the others. The peak of a day is what its plot is for, so the best run shows whole.
fn top(points: &[Point], across: Across) -> f64 {
    let highest = |point: &Point| point.interval.map_or(point.wait, |[_, high]| high);
    let steady = points.iter().filter(|point| point.keeps_up).map(highest).sorted_by(f64::total_cmp).collect_vec();
    let peaks = points.chunk_by(|one, next| one.run == next.run).map(|own| own.iter().map(highest).fold(0.0, f64::max));
    let peaks = peaks.sorted_by(f64::total_cmp).collect_vec();
    let usual = if matches!(across, Across::Hour | Across::Day) || steady.is_empty() { &peaks } else { &steady };
    let limit = usual.get(usual.len().saturating_sub(1) / 2).map_or(1.0, |median| MOST_TIMES_MEDIAN * median);
    1.15 * usual.iter().copied().filter(|&wait| wait <= limit).fold(0.01, f64::max)
}

impl Plot {
    /// A run that can't keep up is a cross, and a point above the plot is a triangle at its top.
    fn draw(
        &mut self,
        points: &[Point],
        across: Across,
        first_date: Option<NaiveDate>,
        unit: &str,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let top = top(points, across);
        let (left, right) = points.iter().map(|point| point.across).minmax().into_option().unwrap_or((0.0, 1.0));
        let range = match across {
            Across::Hour => left - 0.5..right + 0.5,
            Across::Day => left.floor()..right + 0.08 * (right - left),
            _ => 0.0..1.08 * right,
        };
        let date = |days: f64| first_date?.checked_add_days(Days::new(days.round() as u64));
        let area = SVGBackend::with_string(&mut self.svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .margin_right(if across == Across::Day { 45 } else { 20 })
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(range, 0.0..top)?;
        let plain = |value: &f64| ((value * 1e9).round() / 1e9).to_string();
        let whole = |value: &f64| match across {
            Across::Rate => plain(value),
            _ if plain(value).contains(['.', '-']) => String::new(),
            Across::Hour => format!("{:02}:00", value.round() % 24.0),
            Across::Day => date(*value).map_or(plain(&(value + 1.0)), |date| date.to_string()),
            _ => plain(value),
        };
        let title = match across {
            Across::Hour => "hour of the clock",
            Across::Day => "day of the log",
            Across::Rate => "requests for each step",
            Across::Robots => "robots",
            Across::Empty => "empty cells",
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(title)
            .y_desc(format!("mean wait, in {unit}"))
            .x_labels(if across == Across::Day { 4 } else { 7 })
            .y_labels(7)
            .x_label_formatter(&whole)
            .y_label_formatter(&plain);
        mesh.max_light_lines(0).label_style(("sans-serif", 17)).draw()?;
        let at = |point: &Point| (point.across, point.wait.min(0.98 * top));
        for (name, (red, green, blue)) in &self.legend {
            let colour = RGBColor(*red, *green, *blue);
            let stroke = colour.stroke_width(2);
            let (steady, overloaded): (Vec<&Point>, Vec<&Point>) =
                points.iter().filter(|point| point.line == *name).partition(|point| point.keeps_up);
            chart.draw_series(LineSeries::new(steady.iter().map(|point| at(point)), stroke))?;
            let (within, above): (Vec<&Point>, Vec<&Point>) = steady.iter().partition(|point| point.wait <= top);
            chart.draw_series(within.iter().map(|point| Circle::new(at(point), 4, colour.filled())))?;
            chart.draw_series(above.iter().map(|point| TriangleMarker::new(at(point), 7, colour.filled())))?;
            chart.draw_series(overloaded.iter().map(|point| Cross::new(at(point), 5, stroke)))?;
            let bar = |point: &&Point| {
                Some(PathElement::new(point.interval?.map(|wait| (point.across, wait.min(top))), stroke))
            };
            chart.draw_series(within.iter().filter_map(bar))?;
        }
        self.targets = points.iter().map(|point| (chart.backend_coord(&at(point)), point.run, point.hour)).collect();
        Ok(area.present()?)
    }
}
