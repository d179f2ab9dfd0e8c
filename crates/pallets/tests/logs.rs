//! Logs as a warehouse's software exports them, and what `simulate` says of them.

mod commands;

use commands::Folder;
use itertools::Itertools;
use pallets::simulation::{Demand, Log, LogFormat, Study};
use pallets::{Budget, Instance, Motion};
use serde_json::{json, Value};

/// Each pallet is one step from the door.
fn with_log(log: &str) -> Folder {
    let folder = Folder::new();
    folder.write("hall", "P,007,P\nA,D,=B\n.,.,.");
    folder.write("store", "Map: hall Motion: block");
    folder.write("log", log);
    folder
}

/// The minutes at which a log's requests arrive, or else why it is refused.
fn minutes(log: &str, options: &[&str]) -> Result<Vec<u64>, String> {
    let mut format = LogFormat { step_seconds: Some(60.0), ..LogFormat::default() };
    for option in options {
        match (option.parse(), option.split_once('=')) {
            (Ok(order), _) => format.dates = Some(order),
            (_, Some((role, heading))) => format.columns.push((role.parse().unwrap(), heading.into())),
            _ => format.time_formats.push(option.parse().unwrap()),
        }
    }
    steps(log, &format)
}

fn steps(log: &str, format: &LogFormat) -> Result<Vec<u64>, String> {
    let log = Log::read(log.as_bytes(), format).map_err(|error| error.to_string())?;
    let store = Instance::builder(2, 2).motion(Motion::Block).build().unwrap();
    let runs = Study::new(store, Demand::DealtLog(log)).unwrap().budget(Some(Budget::Work(0))).run().unwrap();
    Ok(runs[0].requests().map(|request| request.arrival).collect())
}

/// The times are separated by `|`.
fn column(times: &str) -> String {
    format!("time;pallet\n{}", times.split('|').map(|time| format!("{time};A\n")).join(""))
}

#[test]
fn a_column_whose_times_all_show_one_form_is_read() {
    for (times, last) in [
        ("12/3/2018|12/14/2018", 11 * 1440),
        ("3/12/2018|14/12/2018", 11 * 1440),
        ("18.10.23 16:40|19.10.23 07:18", 878),
        ("14/03/25 08:00|14/03/25 09:00", 60),
        ("03/14/25 11:50 AM|3/14/25 1:10:00.5 pm", 80),
        ("2010-12-01 08:26:00|2010-12-01T09:02:00,5", 36),
        ("2025-03-30T01:50:00+01:00|2025-03-30T03:10:00+02:00", 20),
        ("2025-03-01 08:00:00+01|2025-03-01 07:01Z", 1),
        ("2025-03-10 09:00:00 -0400|2025-03-10 13:05:00 UTC", 5),
        ("14/3/2025 09:00 +05:30|14/3/2025 09:00 +05:00", 30),
        ("Mar 1, 2025 11:50 AM|March 1, 2025 1:10 PM", 80),
        ("1-Mar-25 23:50|1-Mar-25 24:00", 10),
        ("Mon, 10 Mar 2025 08:00:00 GMT|Tue, 11 Mar 2025 08:00:00 GMT", 1440),
        ("20250228|20250301", 1440),
        ("20250301080000|20250301170000", 540),
        ("202503010800|202503020801", 1441),
        ("20250301T080000Z|20250301T083000Z", 30),
        ("08:26|9:00:00", 34),
        ("23:30:00|25:00:00", 90),
        ("946684800|946685400", 10),
        ("1988149799|1988150399", 10),
        ("1700000000000|1700000600000", 10),
        ("1700000000000000000|1700000600000000000", 10),
    ] {
        assert_eq!(minutes(&column(times), &[]), Ok(vec![0, last]), "{times}");
    }
}

#[test]
fn any_other_column_is_refused_with_its_line_until_an_option_settles_it() {
    for (times, cause, options, last) in [
        ("1/2/2025|2/2/2025", "line 2: \"1/2/2025\" may start with the day or the month", &["dmy"][..], 1440),
        ("1/2/2025|2/2/2025", "--dates", &["mdy"], 31 * 1440),
        ("25/03/14|25/03/15", "may start with the year", &["ymd"], 1440),
        ("25-03-14 08:00|25-03-14 09:00", "may start with the year", &["ymd"], 60),
        ("45717.333333|45718.5", "line 2: \"45717.333333\" is a number", &["days"], 1680),
        ("0,25|0,5", "--time-format", &["days"], 360),
        ("0|600", "is a number", &["%s"], 10),
        ("946684799|946685399", "is a number", &["seconds"], 10),
        ("1988149800|1988150400", "line 3", &["seconds"], 10),
        ("2025030108|2025030110", "is a number", &["%Y%m%d%H"], 120),
        ("08.00|09.30", "is a number", &["%H.%M"], 90),
        ("130|830", "is a number", &["%H%M"], 420),
        ("1032025|2032025", "is a number", &["%d%m%Y"], 1440),
        ("2025-03-01 08:00 CET|2025-03-01 08:09 CET", "is no time", &["%F %R %Z"], 9),
        ("2025-03-01 23:00|2025-03-02", "line 3: \"2025-03-02\" is no time of the same form", &["%F %R", "%F"], 60),
    ] {
        let told = minutes(&column(times), &[]).unwrap_err();
        assert!(told.contains(cause), "{times}: {told}");
        assert_eq!(minutes(&column(times), options), Ok(vec![0, last]), "{times}");
    }
    for times in [
        "13/1/2025|1/13/2025",
        "2025-01-01|soon",
        "2025-01-01|",
        "20250228|20250230",
        "28/02/25|30/02/25",
        "2025-03-14|15/3/2025",
        "14/3/2025|15.3.2025",
        "2025-03-14 08:00|09:00",
        "2025-03-14 08:00|2025-03-14 25:00",
        "2025-03-14 08:00|2025-03-14 09:00Z",
        "2025-03-14|9999-12-31",
        "11:50 AM|13:10",
        "1700000000|1700000600000",
        "1700000000|1.7E+09",
    ] {
        assert!(minutes(&column(times), &[]).unwrap_err().starts_with("line 3: "), "{times}");
    }
    assert!(minutes(&column("14/3 08:00"), &["%d/%m %R"]).unwrap_err().contains("needs its year"));
}

#[test]
fn times_of_day_are_one_day_or_one_night_shift_and_else_refused() {
    let day = (8..18).map(|hour| format!("{hour}:00")).join("|");
    for (times, expected) in [
        ("22:00|23:50|00:10|05:00", Some(&[0, 110, 130, 420][..])),
        ("05:00|00:10|23:50|22:00", Some(&[0, 110, 130, 420])),
        ("21:00|03:00", Some(&[0, 360])),
        ("21:00|03:01", None),
        ("17:00|08:00|12:00", Some(&[0, 240, 540])),
        ("00:10|23:50", Some(&[0, 1420])),
        ("23:50|00:10|22:00|05:00", None),
        (&format!("{day}|{day}"), None),
    ] {
        let read = minutes(&column(times), &[]);
        assert_eq!(read.as_deref().ok(), expected, "{times}");
        assert!(read.err().is_none_or(|told| told.contains("--columns date=")));
    }
}

#[test]
fn times_that_are_a_step_apart_arrive_a_step_apart() {
    for (seconds, start) in [(0.1, "08:00:0"), (0.3, "2025-03-01 08:00:0"), (0.7, "170000000")] {
        let times = (0..12).map(|step| format!("{start}{:.1}", f64::from(step) * seconds)).join("|");
        let format = LogFormat { step_seconds: Some(seconds), ..LogFormat::default() };
        assert_eq!(steps(&column(&times), &format), Ok((0..12).collect()));
    }
}

#[test]
fn a_date_and_a_time_may_stand_in_two_columns() {
    for (log, options) in [
        ("Date,Time,pallet\n2025-03-10,09:00,A\n2025-03-11,09:05,A", &[][..]),
        ("Date,Time,pallet\n2025-03-10 00:00:00,9:00 AM,A\n2025-03-11 00:00:00,9:05 AM,A", &[]),
        ("Tag;Uhr;pallet\n21.03.2025;09:05;A\n20.03.2025;09:00;A", &["date=Tag", "time=uhr"]),
        ("date,time,pallet\n20250310,90000,A\n20250311,90500,A", &["%H%M%S"]),
        ("date,time,pallet\n100325,0900,A\n110325,0905,A", &["%d%m%y %H%M"]),
        ("date,time,pallet\n45717,0.375,A\n45718,0.378472,A", &["days"]),
        ("Date,pallet\n2025-03-10 09:00,A\n2025-03-11 09:05,A", &[]),
        ("date,time,pallet\nsoon,2025-03-10 09:00,A\nlater,2025-03-11 09:05,A", &[]),
    ] {
        assert_eq!(minutes(log, options), Ok(vec![0, 1445]), "{log}");
    }
}

#[test]
fn a_column_that_holds_what_the_log_lacks_is_never_dropped_in_silence() {
    for (log, options, advice, settled, last) in [
        (
            "Day,time,pallet\n2025-03-10,09:00,A\n2025-03-11,09:05,A",
            &[][..],
            "--columns date=\"Day\"",
            &["date="][..],
            5,
        ),
        (
            "Day,At,pallet\n2025-03-10,09:00,A\n2025-03-11,09:05,A",
            &["time=Day"],
            "date=\"Day\",time=\"At\"",
            &["date=Day", "time="],
            1440,
        ),
        (
            "date,time,pallet\n2025-03-10,1970-01-01 09:00,A\n2025-03-11,1970-01-01 09:05,A",
            &[],
            "has a date",
            &["1970-01-01 %R"],
            1445,
        ),
        ("time,pallet,Type\n09:00,A,pick\n09:05,A,Ship", &[], "--columns kind=\"Type\"", &["kind="], 5),
        ("time,pallet,Way\n09:00,A,In\n09:05,A,Out", &[], "seems to hold kinds", &["kind="], 5),
        ("time,pallet,kind,Kind\n09:00,A,pick,pick\n09:05,A,ship,ship", &[], "two columns are headed", &["kind="], 5),
    ] {
        let told = minutes(log, options).unwrap_err();
        assert!(told.contains(advice), "{told}");
        assert_eq!(minutes(log, settled), Ok(vec![0, last]), "{log}");
    }
    let harmless = "time,pallet,Type,Sold,Due\n2025-03-10 09:00,A,pick,store,2025-04-01\n2025-03-10 09:05,A,pick,web,";
    assert_eq!(minutes(harmless, &[]), Ok(vec![0, 5]));
}

#[test]
fn the_report_opens_with_what_was_read() {
    let folder = with_log(
        "When,SKU,Move\n14.3.2025 08:00,A,pck\n14.3.2025 08:01,,PCK\n\u{FEFF}When,SKU,Move\n14.3.2025 08:02,A,Count\n\
        15.3.2025 09:00,N,In\n14.3.2025 08:30,A,Out\n14.3.2025 08:31,,\n14.3.2025 08:40,007,pick",
    );
    let command = "simulate store --log log --step-seconds 5 --columns time=When,pallet=SKU,kind=Move --kinds pick=PCK,ship=Out,store=In";
    assert!(folder.refusal(command).contains("line 5: a kind must be pick, ship or store, not \"Count\""));
    assert!(folder.refusal(&format!("{command},pick=in,skip=count")).contains("two meanings"));
    let report = folder.output(&format!("{command},skip=count"));
    let opening = [
        "The log has 4 requests (2 pick, 1 ship, 1 store), from 2025-03-14 08:00:00 to 2025-03-15 09:00:00.",
        "They were read from the columns time=\"When\", pallet=\"SKU\", kind=\"Move\".",
        "2 rows with no pallet were skipped, the first on line 3.",
        "1 row with the headings again was skipped, on line 4.",
        "1 row with a kind to skip was skipped, on line 5.",
    ];
    assert_eq!(report.lines().take(5).collect_vec(), opening);
    let read = &folder.json(&format!("{command},skip=count --json"))["log"];
    assert_eq!([&read["requests"]["pick"], &read["skipped"][0]["rows"]], [2, 2]);
}

#[test]
fn the_worst_hour_is_an_hour_of_one_day() {
    // Each day has one request at ten for the pallet by the door. On one, a second must wait for that door.
    for days in [48, 49] {
        let date = |day: u64| chrono::NaiveDate::from_ymd_opt(2025, 3, 1).unwrap() + chrono::Days::new(day);
        let rows = (0..days).map(|day| format!("{} 10:00,A\n", date(day))).join("");
        let folder = with_log(&format!("time,pallet\n{rows}2025-03-17 10:00,3"));
        let command = "simulate store --log log --step-seconds 60 --work 0";
        let run = &folder.json(&format!("{command} --json"))["runs"][0];
        let worst = &run["worst_hour"];
        assert_eq!([&worst["date"], &worst["day"], &worst["requests"]], [&json!("2025-03-17"), &json!(17), &json!(2)]);
        assert_eq!(run["hours"].as_array().unwrap().len() as u64, days);
        let report = folder.output(command);
        assert!(report.contains(" at 2025-03-17 10:00\n"), "{report}");
        assert_eq!(report.contains("The worst hour of each day"), days > 48);
    }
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
    assert_eq!(
        run["worst_hour"],
        json!({ "date": null, "day": 1, "hour": 9, "requests": 2, "mean_wait": (second + third) / 2.0 })
    );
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

/// The door and the wait of each request, in a row with a door at each end.
fn services(log: &str) -> Result<(Vec<(usize, u64)>, f64), String> {
    let store = Instance::builder(2, 7).doors([8, 14]).empty(8..=14).motion(Motion::Block).build().unwrap();
    let log = Log::read(log.as_bytes(), &LogFormat::default()).map_err(|error| error.to_string())?;
    let runs = Study::new(store, Demand::Log(log)).map_err(|invalid| invalid.to_string())?.run().unwrap();
    let services = runs[0].requests().map(|request| (request.door.unwrap(), request.wait.unwrap())).collect();
    Ok((services, runs[0].figures.mean_wait.unwrap()))
}

#[test]
fn an_order_is_gathered_at_the_door_that_is_nearest_to_all_of_it() {
    let doors = |log: &str| services(log).unwrap().0.iter().map(|own| own.0).collect_vec();
    assert_eq!(doors("step,pallet\n0,1\n0,6\n0,7"), [8, 14, 14]);
    assert_eq!(doors("step,pallet,order\n0,1,A\n0,6,A\n0,7,A"), [14, 14, 14]);
    assert_eq!(doors("step,pallet,order\n0,1,A\n0,2,A\n0,7,A\n0,6,B"), [8, 8, 8, 14]);
    assert_eq!(doors("step,pallet,order,door\n0,6,A,\n5,7,A,8"), [8, 8]);
}

#[test]
fn a_log_names_doors_and_weights_or_has_such_headings_for_other_things() {
    let (served, mean) = services("step;pallet;Door;Weight\n0;1;14;2,5\n100;7;;").unwrap();
    assert_eq!(served[0], (14, 7));
    assert_eq!(mean, (2.5 * 7.0 + served[1].1 as f64) / 3.5);
    assert_eq!(services("step,pallet,door,weight\n0,1,Dock A,12 kg"), Ok((vec![(8, 1)], 1.0)));
    for (rows, cause) in [
        ("0;1;8;1\n0;2;Dock A;1", "line 3: a door's cell must"),
        ("0;1;8;1\n0;2;9;1", "line 3: cell 9 is no door"),
        ("0;1;8;1,000\n0;2;8;1", "line 2: a weight must"),
        ("0;1;8;1\n0;2;8;0", "line 3: a weight must"),
    ] {
        let refusal = services(&format!("step;pallet;door;weight\n{rows}")).unwrap_err();
        assert!(refusal.starts_with(cause) && refusal.contains("--columns"), "{refusal}");
    }
}

#[test]
fn a_day_has_the_waits_of_each_kind_its_longest_order_and_its_fewest_empty_cells() {
    let rows = "0,A,pick,X\n50,N,store,\n100,N,store,\n150,007,ship,Y\n170,=B,pick,Y";
    let folder = with_log(&format!("step,pallet,kind,order\n{rows}"));
    let run = &folder.json("simulate store --log log --json --save-waits waits")["runs"][0];
    let saved = folder.read("waits");
    let waits = saved.lines().skip(1).map(|row| row.split(',').nth(8).unwrap().parse::<u64>().unwrap()).collect_vec();
    let of = |own: &[u64]| {
        let mean = own.iter().sum::<u64>() as f64 / own.len() as f64;
        json!({ "requests": own.len(), "mean_wait": mean, "longest_wait": own.iter().max() })
    };
    let kinds = json!({ "pick": of(&[waits[0], waits[4]]), "store": of(&waits[1..3]), "ship": of(&waits[3..4]) });
    assert_eq!(run["kinds"], kinds);
    assert_eq!([&run["longest_order_wait"], &run["fewest_empty"]], [20 + waits[4], 2]);
}

#[test]
fn the_tables_of_many_runs_fit_a_terminal() {
    let folder = with_log("time,pallet,kind,order\n08:00,1,pick,X\n09:00,2,ship,X\n10:00,3,store,");
    folder.write("store", "6x6");
    let text = folder.output("simulate store --log log --deal --step-seconds 9 --robots 1,2,3 --empty 2,4,6,8,10");
    let (_, tables) = text.split_once("\n\n").unwrap();
    assert!(tables.lines().all(|line| line.len() <= 80), "{tables}");
    assert!(!tables.contains("rate") && !tables.contains("served/step"));
    assert_eq!(tables.matches(" 10 empty").count(), 3);
}
