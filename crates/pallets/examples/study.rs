//! Builds a labelled hall, reads a log, runs a study, and prints each request's wait.
//!
//! Run it with `cargo run --release -p gridworks-pallets --example study`.

use pallets::simulation::{Demand, Log, LogFormat, Role, Study};
use pallets::Instance;
use std::error::Error;

const LOG: &str = "\
When,SKU,Kind
2026-03-16 08:00:00,tea,pick
2026-03-16 08:00:10,rice,ship
2026-03-16 08:00:30,figs,store
2026-03-16 08:02:00,figs,pick
";

fn main() -> Result<(), Box<dyn Error>> {
    // `InstanceBuilder::read_map` reads such a hall from a spreadsheet.
    let labels = [(1, "tea"), (2, "rice"), (5, "salt"), (7, "tea")];
    let hall = Instance::builder(3, 4).walls([4]).doors([9]).empty([9, 12]).labels(labels).robots([1]).handling(2);

    let columns = vec![(Role::Time, "When".into()), (Role::Pallet, "SKU".into())];
    let format = LogFormat { columns, step_seconds: Some(2.0), ..LogFormat::default() };
    let log = Log::read(LOG.as_bytes(), &format)?;

    let study = Study::new(hall.build()?, Demand::Log(log))?.robots([1, 2]).empty([3]);
    for run in study.run()? {
        println!("With a fleet of {}:", run.robots.unwrap_or(0));
        for request in run.requests() {
            match request.wait {
                Some(wait) => println!("  {} {} waits {wait} steps", request.kind, request.pallet),
                None => println!("  {} {} cannot be served", request.kind, request.pallet),
            }
        }
    }
    Ok(())
}
