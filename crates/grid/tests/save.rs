//! Saving never costs a user a file.

use grid::save;
use std::fs;

#[test]
fn an_input_is_not_overwritten_under_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("plan");
    let link = folder.path().join("link");
    fs::write(&input, "precious").unwrap();
    std::os::unix::fs::symlink(&input, &link).unwrap();
    assert!(save(&link, &[&input], b"page").unwrap_err().to_string().contains("would be overwritten"));
    assert_eq!(fs::read_to_string(input).unwrap(), "precious");
}

#[test]
fn a_file_is_replaced_and_no_draft_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page");
    fs::write(&page, "older and longer").unwrap();
    save(&page, &[], b"new").unwrap();
    assert_eq!(fs::read_to_string(page).unwrap(), "new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_program_is_guarded_by_its_name_or_its_start() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, is_guarded) in
        [("a.PY", "", true), ("a.go", "", true), ("a", "#!/bin/sh", true), ("a.csv", "#", false)]
    {
        let path = folder.path().join(name);
        assert!(grid::guard_programs(&path).is_ok(), "a new file replaces nothing");
        fs::write(&path, text).unwrap();
        assert_eq!(grid::guard_programs(&path).is_err(), is_guarded, "{name}");
    }
}

#[test]
fn a_page_that_nobody_named_replaces_only_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let chosen = || grid::page::path_beside(&folder.path().join("a.txt"), "", |title| title == "Mine");
    assert!(chosen().ends_with("a.html"));
    fs::write(chosen(), "<!doctype html><title>Other</title>").unwrap();
    assert!(chosen().ends_with("a-2.html"));
    fs::write(chosen(), "<!doctype html><title>Mine</title>").unwrap();
    assert!(chosen().ends_with("a-2.html"));
}
