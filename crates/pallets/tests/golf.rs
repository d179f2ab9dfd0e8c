//! The golfed entry, built as its post says, against the checker. `JUDGE_BUILD` names another build to test.

mod common;

use common::Order;
use pallets::check;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

include!("../golf/readable.rs");

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("JUDGE_BUILD").map(PathBuf::from).unwrap_or_else(|| {
        let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("pallets-golf");
        let built =
            Command::new("rustc").args(["-O", "--edition", "2021", "golf/entry.rs", "-o"]).arg(&program).status();
        assert!(built.unwrap().success());
        program
    })
});

fn start(order: &Order) -> Child {
    let mut command = Command::new(&*PROGRAM);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(order.text().as_bytes()).unwrap();
    child
}

fn assert_served(order: &Order) {
    let mut child = start(order);
    let instance = order.instance();
    let checked = check(&instance, child.stdout.take().unwrap());
    let possible = instance.check_possible().is_ok();
    assert_eq!(checked.is_ok(), possible, "{order:?}: {checked:?}");
    assert_eq!(child.wait().unwrap().code(), Some(i32::from(!possible)));
}

#[test]
fn every_possible_order_up_to_six_cells_is_served() {
    Order::all(6).for_each(|order| assert_served(&order));
}

#[test]
fn large_orders_are_served() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols, count) in [(100, 100, 50), (2, 100, 199), (100, 2, 199), (3, 3, 8), (29, 31, 898)] {
        assert_served(&Order::random(rows, cols, count, &mut random));
    }
    for (rows, cols) in [(1, 100), (100, 1)] {
        assert_served(&Order::full(rows, cols, (1..100).rev().collect()));
    }
}

#[test]
#[ignore = "checks 240 million moves; scripts/check-dist runs it"]
fn a_full_store_of_100x100_is_served() {
    assert_served(&Order::random(100, 100, 9999, &mut ChaCha8Rng::seed_from_u64(2)));
}

#[test]
fn the_readable_version_makes_the_same_moves() {
    let line = Order::full(5, 1, vec![4, 3, 2]);
    for order in [line, Order::random(5, 7, 34, &mut ChaCha8Rng::seed_from_u64(3))] {
        let cells = order.rows * order.cols;
        let mut moved = Vec::new();
        let requests = order.requests.iter().map(|cell| (cells - cell) as u16).collect();
        retrieve(order.rows, order.cols, requests, &mut |from, _| moved.push((cells - from).to_string()));
        let plan = String::from_utf8(start(&order).wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(plan.lines().map(|made| made.trim_end_matches(char::is_alphabetic)).collect::<Vec<_>>(), moved);
    }
}

#[test]
fn the_wrapper_takes_the_statements_headings() {
    for text in ["1x4\nReq: 03,02,01", "3x2\nRequest: 02,04,01,05"] {
        let output = assert_cmd::Command::new(&*PROGRAM).write_stdin(text).unwrap().stdout;
        assert!(check(&pallets::Instance::read(text.as_bytes()).unwrap(), &output[..]).is_ok());
    }
}
