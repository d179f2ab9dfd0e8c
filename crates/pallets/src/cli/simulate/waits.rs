//! Each request of each run, for a spreadsheet.

use chrono::TimeDelta;
use grid::spreadsheet::as_text;
use pallets::simulation::Run;

const HEADINGS: &str =
    "rate,robots,empty,pallet,kind,order,arrival,served,wait,door,arrival_time,served_time,wait_minutes,weight";

/// A request that was never served has no service, wait or door.
pub fn csv(runs: &[Run], step_seconds: Option<f64>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADINGS.split(',')).expect("memory takes any row");
    // A plain whole number loses nothing by being taken for one.
    let text = |name: &str| {
        if name.parse::<u32>().is_ok_and(|number| number.to_string() == name) {
            name.into()
        } else {
            as_text(name)
        }
    };
    for run in runs {
        for request in run.requests() {
            let asked = (text(request.pallet), request.kind, request.order.map(text), request.arrival);
            let served = (request.wait.map(|wait| request.arrival + wait), request.wait, request.door);
            let seconds = request.wait.zip(step_seconds).map(|(wait, seconds)| wait as f64 * seconds);
            let duration = seconds.and_then(|seconds| TimeDelta::try_seconds(seconds as i64));
            let served_time = request.time.zip(duration).and_then(|(time, wait)| time.checked_add_signed(wait));
            let times = [request.time, served_time].map(|time| time.map(|time| time.to_string()));
            let minutes = seconds.map(|seconds| format!("{:.2}", seconds / 60.0));
            let row = ((run.rate, run.robots, run.empty), asked, served, times, minutes, request.weight);
            writer.serialize(row).expect("memory takes any row");
        }
    }
    writer.into_inner().expect("memory takes any row")
}
