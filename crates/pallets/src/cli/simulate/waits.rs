//! Each request of each run, for a spreadsheet.

use super::study::Run;
use chrono::DateTime;
use grid::spreadsheet::as_text;

const HEADINGS: &str =
    "rate,robots,empty,pallet,kind,order,arrival,served,wait,door,arrival_time,served_time,wait_minutes";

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
    let clock = |seconds: i64| DateTime::from_timestamp(seconds, 0).map(|moment| moment.naive_utc().to_string());
    for (run, (arrivals, day)) in runs.iter().filter_map(|run| Some((run, run.requests.as_ref()?))) {
        for outcome in &day.outcomes {
            let arrival = outcome.arrival;
            let order = arrival.order.map(|order| text(&arrivals.orders[order as usize]));
            let request = (text(&arrivals.pallets[arrival.pallet as usize]), arrival.kind, order, arrival.step);
            let (served, door) = outcome.service.unzip();
            let seconds = outcome.wait().zip(step_seconds).map(|(wait, seconds)| wait as f64 * seconds);
            let served_time =
                arrival.time.zip(seconds).and_then(|(time, wait)| clock(time.saturating_add(wait as i64)));
            let times =
                (arrival.time.and_then(clock), served_time, seconds.map(|seconds| format!("{:.2}", seconds / 60.0)));
            writer
                .serialize(((run.rate, run.robots, run.empty), request, (served, outcome.wait(), door), times))
                .expect("memory takes any row");
        }
    }
    writer.into_inner().expect("memory takes any row")
}
