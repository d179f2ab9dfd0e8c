//! The downloads of course sites, and zip files.

mod common;

use common::{assert_verdicts, column, players, zipped, Desk, WIN_IN_PYTHON as WIN};
use serde_json::json;

/// As a folder, as a zip file, and as a zip file and a tar.gz file of that folder.
fn assert_each_form(files: &[(&str, Vec<u8>)], expected: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    files.iter().for_each(|(name, contents)| desk.write(&format!("class/{name}"), contents));
    desk.write("class.zip", zipped(files.iter().map(|(name, contents)| (name, contents))));
    desk.write("packed.ZIP", zipped(files.iter().map(|(name, contents)| (format!("class\\{name}"), contents))));
    assert!(desk.shell("tar -czf class.tar.gz class").status().unwrap().success());
    for download in ["class", "class.zip", "packed.ZIP", "class.tar.gz"] {
        assert_verdicts(&desk.json(&format!("tournament --json --entries {download} two"), 1), expected);
    }
    desk
}

#[test]
fn moodle_gives_one_player_for_each_student() {
    let files = [
        ("Marta Puig_41_assignsubmission_file_/barcos.py", WIN.into()),
        ("Marta Puig_41_assignsubmission_onlinetext_/onlinetext.html", "<p>".into()),
        (
            "Omar Di\u{301}az_42_assignsubmission_file/work.zip",
            zipped([("work/a.py", WIN), ("__MACOSX/work/._a.py", "")]),
        ),
        ("Ana Gil_43_assignsubmission_file_main.py", format!("import aim\n{WIN}").into()),
        ("Ana Gil_43_assignsubmission_file_aim.py", Vec::new()),
        ("Ana Gil_44_assignsubmission_file/a.py", "exit(1)".into()),
        ("Pau Roig_45_assignsubmission_onlinetext_onlinetext.html", "<p>".into()),
        (". Suharto_46_assignsubmission_file/main.py", WIN.into()),
        ("._Ana Gil_43_assignsubmission_file_main.py", Vec::new()),
        ("Default group_assignsubmission_file/main.py", format!("{WIN} # own").into()),
        ("Default group_assignsubmission_file/backup.zip", zipped([("old/main.py", "print('0 0')")])),
    ];
    let expected = [
        ("Marta Puig", "OK"),
        ("Omar Díaz", "OK"),
        ("Ana Gil (43)", "OK"),
        ("Ana Gil (44)", "RE"),
        ("Pau Roig", "CE there is no source file"),
        (". Suharto", "OK"),
        ("Default group", "doubt there are several programs (main.py, old/main.py)"),
    ];
    let desk = assert_each_form(&files, &expected);
    let report = desk.json("tournament --json --entries class.zip two", 1);
    let repeat = &players(&report)["Ana Gil (44)"]["sets"][0]["repeat_set"];
    assert!(desk.shell(repeat.as_str().unwrap()).output().unwrap().stdout.starts_with(b"two: RE"), "{repeat}");
}

#[test]
fn canvas_gives_each_student_the_latest_version_of_each_file() {
    let files = [
        ("puigmarta_501_999_player-1.py", "print('FIN')".into()),
        ("puigmarta_501_1000_player.py", WIN.into()),
        ("diazomar_LATE_502_9002_aim-2.py", Vec::new()),
        (
            "diazomar_LATE_502_9003_player.py",
            format!("import aim\nopen('table-1.txt'), open('table-2.txt')\n{WIN}").into(),
        ),
        ("diazomar_LATE_502_9004_table-1.txt", Vec::new()),
        ("diazomar_LATE_502_9005_table-2.txt", Vec::new()),
        ("gilana_503_9006_work.zip", zipped([("a.py", "exit(1)")])),
        ("gilana_503_9007_work-1.zip", zipped([("b.py", WIN)])),
        ("gilana_504_9008_a_1_b.py", "exit(1)".into()),
        ("roigpau_505_text.html", "<p>".into()),
        ("gilana_504_9008_a_1_b.py~", WIN.into()),
        ("team_1_506_9010_main.py", format!("import aim\nopen('step-1.py'), open('step-2.py')\n{WIN}").into()),
        ("team_1_506_9011_aim.py", Vec::new()),
        ("team_1_506_9012_step-1.py", Vec::new()),
        ("team_1_506_9013_step-2.py", "pass".into()),
        ("team_2_507_text.html", "<p>".into()),
        ("vegaivo_508_9014_2025_a.py", WIN.into()),
        ("reference.py", WIN.into()),
        ("vegaivo_508_9014_2025_a (1).py", "exit(1)".into()),
        ("vegaivo_508_9014_2025_a.py.bak", "exit(1)".into()),
        ("gilana_503_9007_work-1/b.py", "exit(1)".into()),
        ("solcy_509_9015_20231234_main.py", WIN.into()),
        ("LATE_anon_a1B2c_9009_a.py", WIN.into()),
    ];
    let expected = [
        ("puigmarta", "OK"),
        ("diazomar", "OK"),
        ("gilana (503)", "OK"),
        ("gilana (504)", "RE"),
        ("roigpau", "CE"),
        ("anon_a1B2c", "OK"),
        ("team_1", "OK"),
        ("team_2", "CE"),
        ("vegaivo", "OK"),
        ("reference.py", "OK"),
        ("solcy", "OK"),
    ];
    assert_each_form(&files, &expected);
}

#[test]
fn on_blackboard_and_brightspace_the_latest_attempt_plays() {
    let files = [
        ("Lab_1_tmoor_attempt_2025-03-01-11-00-00_main.py", format!("import aim\n{WIN}").into()),
        ("Lab_1_tmoor_attempt_2025-03-01-11-00-00_aim.py", Vec::new()),
        ("Lab_1_tmoor_attempt_2025-03-01-11-00-00.txt", Vec::new()),
        ("Lab_1_tmoor_attempt_2025-02-28-23-00-00_main.py", "exit(1)".into()),
        ("Lab_1_ivega_attempt_2025-03-01-09-00-00_main.py", WIN.into()),
        ("Lab_1_ivega_attempt_2025-03-01-10-00-00_late.py", "exit(1)".into()),
        ("397063-2557369 - Ana Gil - Sep 30, 2025 1159 PM/main.py", "exit(1)".into()),
        ("397063-2557369 - Ana Gil - Oct 1, 2025 1205 AM/main.py", "exit(1)".into()),
        ("397063-2557369 - Ana Gil - Oct 1, 2025 905 AM/a.py", WIN.into()),
        ("397064-2557369 - Bo Li - 01 October, 2025 9_05 PM - a.py", WIN.into()),
        ("397064-2557369 - Bo Li - 01 October, 2025 10_05 AM - main.py", "exit(1)".into()),
        ("397065-2557369 - Cy Sol - 1 de ene de 2025 905/a.py", WIN.into()),
        ("397065-2557369 - Cy Sol - 2 de ene de 2025 905/a.py", WIN.into()),
        ("index.html", "<p>".into()),
    ];
    let unread = "doubt the dates of its attempts";
    let expected = [("tmoor", "OK"), ("ivega", "RE"), ("Ana Gil", "OK"), ("Bo Li", "OK"), ("Cy Sol", unread)];
    assert_each_form(&files, &expected);
}

#[test]
fn no_student_is_lost_to_a_tool_an_accent_or_an_archive() {
    let packer = Desk::new();
    packer.write("work/main.py", WIN);
    assert!(packer.shell("tar -czf work.tgz work").status().unwrap().success());
    let mut damaged = zipped([("table.txt", "0123456789".repeat(99))]);
    damaged[45] ^= 0xFF;
    let files = [
        ("ana/main.py", WIN.into()),
        ("ana/pyvenv.cfg", Vec::new()),
        ("ana/lib/python3.11/site-packages/pip/main.py", "exit(1)".into()),
        ("ben/work.tar.gz", std::fs::read(packer.0.path().join("work.tgz")).unwrap()),
        ("cy/a.zip", zipped([("a.py", format!("open('año.txt')\n{WIN}")), ("an\u{303}o.txt", String::new())])),
        ("di/a.zip", damaged.clone()),
        ("di/b.zip", zipped([("a.py", format!("{WIN} # own"))])),
        ("di/c.tgz", "no gzip".into()),
        ("ed/a.zip", damaged),
        ("venv/pyvenv.cfg", Vec::new()),
        ("venv/bin/activate_this.py", Vec::new()),
        (".hidden/main.py", WIN.into()),
    ];
    let expected =
        [("ana", "OK"), ("ben", "OK"), ("cy", "OK"), ("di", "OK"), ("ed", "doubt its own program may be in \"a.zip\"")];
    let desk = assert_each_form(&files, &expected);
    for download in ["class", "class.zip"] {
        let told = desk.stderr(&format!("tournament --entries {download} two"), 1);
        assert!(told.contains("\"venv\" is left out") && told.contains("\".hidden\" is left out"), "{told}");
    }
}

#[test]
fn names_that_only_look_like_canvas_stay_apart() {
    for [one, other] in [
        ["lab_1_2_ana.py", "lab_1_2_ben.py"],
        ["lab_3_2025_ana.py", "lab_3_2025_ben.py"],
        ["ana_3_101_a.py", "ben_3_102_a.py"],
    ] {
        assert_each_form(&[(one, WIN.into()), (other, "exit(1)".into())], &[(one, "OK"), (other, "RE")]);
    }
}

#[test]
fn blackboards_users_may_have_underscores() {
    let desk = Desk::new();
    for user in ["john_smith", "jane_smith", "john_doe"] {
        desk.write(&format!("class/Lab_1_{user}_attempt_2025-03-01-11-00-00_main.py"), WIN);
    }
    let report = desk.json("tournament --json --entries class two", 0);
    assert_eq!(column(&report["players"], "site_id"), json!(["jane_smith", "john_doe", "john_smith"]));
}

#[test]
fn in_a_tar_file_the_last_member_of_a_name_counts() {
    let desk = Desk::new();
    desk.write("ana.py", "exit(1)");
    assert!(desk.shell("tar -cf class.tar ana.py").status().unwrap().success());
    desk.write("ana.py", WIN);
    assert!(desk.shell("tar -rf class.tar ana.py").status().unwrap().success());
    assert_verdicts(&desk.json("tournament --json --entries class.tar two", 0), &[("ana.py", "OK")]);
}

#[test]
fn what_holds_no_program_changes_nobodys_points() {
    let desk = Desk::new();
    desk.write("class/ana.py", WIN);
    desk.write("class/ben.py", "exit(1)");
    desk.write("class/statement.pdf", "%PDF");
    desk.write("class/photos.zip", zipped([("a.jpg", "")]));
    std::fs::create_dir(desk.0.path().join("class/empty")).unwrap();
    let ranked = &desk.json("tournament --json --entries class two", 1)["players"];
    assert_eq!(column(ranked, "name"), json!(["ana.py", "ben.py", "empty"]));
    assert_eq!(column(ranked, "points"), json!([100, 0, 0]));
    assert_eq!(column(ranked, "sets_passed"), json!([1, 0, 0]));
    let told = desk.stderr("tournament --entries class two", 1);
    assert!(
        ["\"statement.pdf\" is left out", "\"photos.zip\" is left out", "empty: CE"]
            .iter()
            .all(|line| told.contains(line)),
        "{told}"
    );
}

#[test]
fn a_zip_file_stays_within_its_folder_and_the_limits() {
    let desk = Desk::new();
    let outside = desk.0.path().join("outside").display().to_string();
    let with_program = |files: Vec<(String, Vec<u8>)>| zipped(files.into_iter().chain([("a.py".into(), WIN.into())]));
    let zeros = |megabytes: usize| vec![("zeros".to_string(), vec![0; megabytes << 20])];
    let empties = |count: usize| (0..count).map(|number| (number.to_string(), Vec::new())).collect();
    let escapes = [outside.clone(), format!("../../..{outside}"), "..\\up".into()];
    desk.write("class/escape.zip", with_program(escapes.map(|name| (name, Vec::new())).into()));
    desk.write("class/fits.zip", with_program(zeros(63)));
    desk.write("class/large.zip", with_program(zeros(64)));
    desk.write("class/nested.zip", zipped(["a.zip", "b.zip"].map(|name| (name, with_program(zeros(40))))));
    desk.write("class/many.zip", with_program(empties(10_000)));
    desk.write("class/enough.zip", with_program(empties(9_998)));
    desk.write("class/damaged.zip", "PK\x03\x04");
    let large = "CE the entry cannot be unpacked: \"large.zip\": it is larger than the limit of 64 MB";
    let many = "CE the entry cannot be unpacked: \"many.zip\": it has more than the limit of 10000 files";
    assert_verdicts(
        &desk.json("tournament --json --time-limit 60 --entries class two", 1),
        &[
            ("escape.zip", "OK"),
            ("fits.zip", "OK"),
            ("enough.zip", "OK"),
            ("large.zip", large),
            ("nested.zip", "CE the entry cannot be unpacked: \"b.zip\": it is larger"),
            ("many.zip", many),
            ("damaged.zip", "doubt its own program"),
        ],
    );
    assert!(!std::path::Path::new(&outside).exists());
}
