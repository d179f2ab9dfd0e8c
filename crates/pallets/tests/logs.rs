//! Logs as a warehouse's software exports them, and what `simulate` says of them.

mod commands;

use commands::Folder;
use itertools::Itertools;
use serde_json::{json, Value};

/// Each pallet is one step from the door.
fn with_log(log: &str) -> Folder {
    let folder = Folder::new();
    folder.write("hall", "P,007,P\nA,D,=B\n.,.,.");
    folder.write("store", "Map: hall Motion: block");
    folder.write("log", log);
    folder
}

fn arrivals(times: &[&str], options: &str) -> Result<Vec<u64>, String> {
    let folder = with_log(&format!("When;SKU\n{}", times.iter().map(|time| format!("{time};A\n")).join("")));
    let command = format!(
        "simulate store --log log --columns time=when,pallet=sku --step-seconds 60 --save-waits waits{options}"
    );
    let output = folder.run(&command, "").get_output().clone();
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr).unwrap());
    }
    let waits = folder.read("waits");
    let column = waits.lines().next().unwrap().split(',').position(|heading| heading == "arrival").unwrap();
    Ok(waits.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse().unwrap()).collect())
}

#[test]
fn the_whole_column_says_which_is_the_day() {
    for (times, minutes) in [
        (["12/3/2018", "12/14/2018"], 11 * 1440),
        (["3/12/2018", "14/12/2018"], 11 * 1440),
        (["18.10.23 16:40", "19.10.23 07:18"], 878),
        (["2010-12-01 08:26:00", "2010-12-01T09:02:00.5"], 36),
        (["2025-03-30T01:50:00+01:00", "2025-03-30T03:10:00+02:00"], 20),
        (["Mar 1, 2025 11:50 AM", "1-Mar-25 1:10 PM"], 80),
        (["20250228", "20250301"], 1440),
        (["08:26", "9:00:00"], 34),
        (["1700000000", "1700000600"], 10),
    ] {
        assert_eq!(arrivals(&times, ""), Ok(vec![0, minutes]), "{times:?}");
    }
    let unclear = ["1/2/2025", "2/2/2025"];
    assert!(arrivals(&unclear, "")
        .unwrap_err()
        .contains("line 2: \"1/2/2025\" may start with the day or the month; say which with --dates"));
    assert_eq!(
        [" --dates dmy", " --dates mdy"].map(|option| arrivals(&unclear, option).unwrap()[1]),
        [1440, 31 * 1440]
    );
    assert!(arrivals(&["13/1/2025", "1/13/2025"], "").is_err() && arrivals(&["45000.5", "45001"], "").is_err());
    assert!(arrivals(&["2025-01-01", "soon"], "").unwrap_err().contains("line 3: \"soon\" is no time"));
}

#[test]
fn an_error_names_the_headings_and_the_option_that_helps() {
    for (log, options, cause) in [
        ("Monday\nDate,SKU\n1,A", "", "line 2: no row names the columns step or time, and pallet; the headings seem to be \"Date\", \"SKU\"; name one for each role, as in --columns"),
        ("time,pallet\n08:00,A", "", "--step-seconds"),
        ("step,pallet\n0,A\n1,7", "", "line 3: there is no pallet \"7\" in the store; draw it on a Map:, or give --deal"),
        ("step,pallet,kind\n0,A,eat", "", "line 2: a kind must be"),
        ("step,pallet\n0,a\n0,b\n0,c\n0,d\n0,e\n0,f", " --deal", "its 6 articles need 6 pallets, and the store has 5"),
    ] {
        let told = with_log(log).refusal(&format!("simulate store --log log{options}"));
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn waits_are_given_by_the_hour_and_by_the_order_and_saved_as_text() {
    let folder = with_log(
        "time,pallet,kind,order\n08:00,A,ship,1\n09:00,007,Ship,=2\n09:00,=B,ship,=2\n10:00,A,pick,3\n11:00,N,store,",
    );
    let command = "simulate store --log log --step-seconds 30 --save-waits waits";
    let run = &folder.json(&format!("{command} --json"))["runs"][0];
    let rows = folder.read("waits").lines().map(|row| row.split(',').map(String::from).collect_vec()).collect_vec();
    let column = |heading: &str| {
        rows[1..].iter().map(|row| &row[rows[0].iter().position(|own| own == heading).unwrap()][..]).collect_vec()
    };
    assert_eq!(column("pallet"), ["A", "'007", "'=B", "A", "N"]);
    assert_eq!((column("order")[1], column("door")[3], column("served_time")[0]), ("'=2", "", "1970-01-01 08:00:30"));
    let [first, second, third] = [0, 1, 2].map(|row| column("wait")[row].parse::<f64>().unwrap());
    assert_eq!(run["worst_hour"], json!({ "hour": 9, "requests": 2, "mean_wait": (second + third) / 2.0 }));
    assert_eq!(
        [&run["unserved"], &run["orders"], &run["mean_order_wait"]],
        [&json!(1), &json!(2), &json!((first + second.max(third)) / 2.0)]
    );
    let table = folder.output(command);
    assert!(
        table.contains(&format!("{:.1} at 09:00", (second + third) / 4.0)) && table.contains("leave out 1 request"),
        "{table}"
    );
    assert!(folder.refusal("simulate store --log log --step-seconds 1 --save-waits hall").contains("input"));
}

#[test]
fn dealing_gives_each_article_what_the_log_ships_of_it() {
    let folder = with_log("step,pallet,kind\n0,x,ship\n1,x,ship\n2,x,ship\n3,y,pick\n4,z,store\n5,z,ship");
    for run in folder.json("simulate store --log log --deal --empty 2,4,5 --json")["runs"].as_array().unwrap() {
        assert_eq!(run["unserved"], 0);
    }
}

#[test]
fn a_skewed_demand_waits_less_and_no_pallet_out_of_reach_is_drawn() {
    let folder = Folder::new();
    folder.write("store", "9x12 Doors: 102 Empty: 30 60 90 102 Walls: 13-23 Motion: block");
    let run = |options: &str| -> Value {
        folder.json(&format!("simulate store --rate 0.05 --requests 500 --work 0 --json{options}"))["runs"][0].clone()
    };
    let [uniform, skewed] = ["", " --skew 80/20 --save-waits waits"].map(run);
    assert!(skewed["mean_wait"].as_f64().unwrap() < 0.85 * uniform["mean_wait"].as_f64().unwrap());
    // Four holes take the last pallet of the dead end to the open floor, and no other.
    assert_eq!([&uniform["out_of_reach"], &uniform["unserved"]], [10, 0]);
    let counts = folder.read("waits").lines().map(|row| row.split(',').nth(3).unwrap().to_string()).counts();
    assert!((370..430).contains(&counts.values().sorted().rev().take(17).sum::<usize>()));
}
