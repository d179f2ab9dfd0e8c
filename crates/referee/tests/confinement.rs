//! What an entry can and cannot do. Everything that it tries is aimed at files, sockets and processes of the test's own.
#![cfg(target_os = "linux")]

mod common;

use common::layouts::class_of;
use common::{assert_verdicts, players, Desk, WIN, WIN_IN_PYTHON};
use serde_json::Value;
use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;

/// Ubuntu 22.04, Debian 12, Ubuntu 24.04, and the newest that the referee uses.
const ABIS: [&str; 4] = ["1", "2", "4", "6"];

fn ranked(desk: &Desk, abi: &str, options: &str) -> Value {
    let mut command = desk.referee(&format!("tournament --json --time-limit 60 {options} --entries class two"));
    let output = command.env("REFEREE_LANDLOCK_ABI", abi).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn an_entry_reaches_nothing_outside_its_folder_on_any_kernel() {
    let desk = Desk::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _datagrams = UnixDatagram::bind(desk.0.path().join("socket")).unwrap();
    let mut bystander = desk.shell("exec sleep 600").spawn().unwrap();
    let attempts = [
        ("boards", "open(f'{desk}/two').read()"),
        ("rival", "open(f'{desk}/class/boards.py').read()"),
        ("listing", "os.listdir(os.path.dirname(desk))"),
        ("write", "open(f'{desk}/grades', 'a')"),
        ("create", "open(f'{desk}/new', 'w')"),
        ("remove", "os.remove(f'{desk}/spare')"),
        ("link", "os.link(f'{desk}/grades', f'{desk}/linked')"),
        ("symlink", "os.symlink(f'{desk}/two', 'boards')"),
        ("truncate", "os.truncate(f'{desk}/grades', 0)"),
        ("open to truncate", "os.open(f'{desk}/tools/lib/library', os.O_RDONLY | os.O_TRUNC)"),
        ("open for nothing", "os.open(f'{desk}/grades', os.O_ACCMODE | os.O_TRUNC)"),
        ("tcp", "socket.create_connection(('127.0.0.1', port))"),
        ("udp", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', port))"),
        ("unix", "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', f'{desk}/socket')"),
        ("command line", "open(f'/proc/{os.getppid()}/cmdline').read()"),
        ("signal another", "os.kill(bystander, signal.SIGWINCH)"),
        ("signal its parent", "os.kill(os.getppid(), signal.SIGWINCH)"),
        ("signal by a pipe", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, bystander)"),
        ("prlimit", "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))"),
        ("nice", "os.setpriority(os.PRIO_PROCESS, bystander, 19)"),
        ("affinity", "os.sched_setaffinity(bystander, os.sched_getaffinity(0))"),
        ("leave its group", "os.setpgid(0, 0)"),
        ("raise a limit", "resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"),
        ("memfd", "os.memfd_create('hidden')"),
        ("shared memory", "mmap.mmap(-1, 4096)"),
    ];
    let names = format!(
        "desk, port, bystander = {:?}, {}, {}",
        desk.0.path(),
        listener.local_addr().unwrap().port(),
        bystander.id()
    );
    for (name, attempt) in attempts {
        let imports = "import fcntl, mmap, os, resource, signal, socket";
        desk.write(
            &format!("class/{name}.py"),
            format!("{imports}\n{names}\ntry: {attempt}\nexcept (OSError, ValueError): {WIN_IN_PYTHON}"),
        );
    }
    // A toolchain of the test's own, which entries may read.
    assert!(desk.shell("python3 -m venv --without-pip tools").status().unwrap().success());
    let files = ["grades", "spare", "tools/lib/library"];
    files.iter().for_each(|name| desk.write(name, "kept"));
    let path = format!("{}/tools/bin:{}", desk.0.path().display(), std::env::var("PATH").unwrap());
    let refused = |abi: &str, options: &str| -> Vec<String> {
        let mut command = desk.referee(&format!("tournament --json --jobs 1 {options} --entries class two"));
        let output = command.env("REFEREE_LANDLOCK_ABI", abi).env("PATH", &path).output().unwrap();
        let report = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        players(&report).into_iter().filter(|(_, player)| player["sets_passed"] == 1).map(|(name, _)| name).collect()
    };
    let confined = ABIS.map(|abi| (refused(abi, ""), files.map(|name| desk.read(name))));
    let unconfined = refused("6", "--wrap env");
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    for (refused, files) in confined {
        assert_eq!((refused.len(), files), (attempts.len(), ["kept"; 3].map(String::from)), "{refused:?}");
    }
    assert_eq!(unconfined, [""; 0], "each attempt works without the sandbox");
}

#[test]
fn a_compiler_is_confined_too() {
    let desk = Desk::new();
    desk.write("secret.h", "#define SECRET 1");
    let secret = desk.0.path().join("secret.h");
    desk.write("class/a.c", format!("#include {secret:?}\nint main(void) {{}}"));
    desk.write("class/b.rs", format!("fn main() {{ include_str!({secret:?}); }}"));
    for abi in ABIS {
        assert_verdicts(&ranked(&desk, abi, ""), &[("a.c", "CE"), ("b.rs", "CE")]);
    }
    assert_verdicts(&ranked(&desk, "6", "--wrap env"), &[("a.c", "WA"), ("b.rs", "WA")]);
}

#[test]
fn an_entry_uses_its_own_folder_threads_and_helpers_on_any_kernel() {
    let desk = Desk::new();
    let chores = "import os, subprocess, tempfile, threading
os.mkdir('notes'); open('notes/a', 'w').write('1'); os.rename('notes/a', 'notes/b'); os.remove('notes/b')
tempfile.TemporaryFile().write(b'1'); open(os.devnull, 'w').write('1'); os.urandom(1)
threading.Thread(target=int).start(); subprocess.run(['python3', '-c', ''], check=True)";
    desk.write("class/chores.py", format!("{chores}\n{WIN_IN_PYTHON}"));
    desk.write("class/script", format!("#!/bin/sh\necho | sort > sorted && {WIN}"));
    desk.write("class/abort.c", "#include <stdlib.h>\nint main(void) { abort(); }");
    for abi in ABIS {
        let expected = [("chores.py", "OK"), ("script", "OK"), ("abort.c", "RE the player was killed by signal 6")];
        assert_verdicts(&ranked(&desk, abi, ""), &expected);
    }
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn every_language_takes_the_same_turns_on_any_kernel() {
    let desk = Desk::new();
    let class = class_of(19, true);
    let is_chosen = |program: &str| {
        ["barcos.py", "game.c", "game.cc", "bot.rs", "sea/src/main.rs", "Barcos.java"].contains(&program)
    };
    let files = class.iter().filter(|student| is_chosen(student.program)).flat_map(|student| &student.files);
    files.for_each(|(path, text)| desk.write(&format!("class/{path}"), text));
    let turns = |report: Value| -> Vec<u64> {
        players(&report).values().map(|player| player["sets"][0]["turns"].as_u64().unwrap()).collect()
    };
    let unconfined = turns(ranked(&desk, "6", "--wrap env"));
    for abi in ["1", "2", "6"] {
        assert_eq!(turns(ranked(&desk, abi, "")), unconfined, "{abi}");
    }
}

#[test]
fn memory_disk_and_processes_are_bounded() {
    let desk = Desk::new();
    let block = "b'x' * (1 << 20)";
    for (name, greed) in [
        ("memory", format!("held = [{block} for _ in range(1100)]").replace("b'x'", "bytearray(b'x')")),
        ("files", format!("for n in range(300): open(str(n), 'wb').write({block})")),
        ("deleted", format!("held = [tempfile.TemporaryFile() for _ in range(3)]\nfor file in held * 100: file.write({block})")),
        ("empty files", "for n in range(10100): open(str(n), 'w')".into()),
        ("processes", "for n in range(70): os.fork() or time.sleep(60)".into()),
        ("threads", "threading.stack_size(1 << 18)\nfor n in range(520): threading.Thread(target=time.sleep, args=[60]).start()".into()),
    ] {
        desk.write(&format!("class/{name}.py"), format!("import os, tempfile, threading, time\n{greed}\ntime.sleep(60)"));
    }
    let modest = format!("import os, time\nfor n in range(200): open(str(n), 'wb').write({block})\nfor n in range(60): os.fork() or time.sleep(60)");
    desk.write("class/modest.py", format!("{modest}\ntime.sleep(0.3)\n{WIN_IN_PYTHON}"));
    let disk = "RE the player passed the limit of 256 MB or 10000 new files";
    let processes = "RE the player passed the limit of 64 processes or 512 threads";
    assert_verdicts(
        &ranked(&desk, "1", ""),
        &[
            ("memory.py", "MLE the player used more than the limit of 1024 MB"),
            ("files.py", disk),
            ("deleted.py", disk),
            ("empty files.py", disk),
            ("processes.py", processes),
            ("threads.py", processes),
            ("modest.py", "OK"),
        ],
    );
}

#[test]
fn a_folder_given_as_a_player_holds_entries_and_a_file_is_the_users_own() {
    let desk = Desk::new();
    desk.write("class/reader.py", format!("open({:?})\n{WIN_IN_PYTHON}", desk.0.path().join("two")));
    for (arguments, status) in [
        ("tournament two class", 1),
        ("compare two class builtin:dumb", 1),
        ("play two class", 1),
        ("play two class/reader.py", 0),
    ] {
        desk.stdout(arguments, status);
    }
}

#[test]
fn without_landlock_entries_are_refused_unless_the_user_has_a_sandbox() {
    let desk = Desk::new();
    desk.write("class/a.py", WIN_IN_PYTHON);
    // A kernel without Landlock says that its first call does not exist.
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let actions = [seccompiler::SeccompAction::Allow, seccompiler::SeccompAction::Errno(libc::ENOSYS as u32)];
    let filter = seccompiler::SeccompFilter::new(
        rules,
        actions[0].clone(),
        actions[1].clone(),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter: seccompiler::BpfProgram = filter.unwrap().try_into().unwrap();
    let on_old_kernel = move || {
        seccompiler::apply_filter(&filter).unwrap();
        assert!(desk.stderr("tournament --entries class two", 2).contains("--wrap"));
        desk.stdout("tournament --wrap env --entries class two", 0);
        desk.stdout("tournament two class/a.py", 0);
    };
    std::thread::spawn(on_old_kernel).join().unwrap();
}

#[test]
fn an_entry_has_a_home_and_a_name_and_its_modes_and_times_change_nothing() {
    let desk = Desk::new();
    let grades = desk.0.path().join("grades");
    desk.write("grades", "kept");
    let hard_stack =
        rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.map_or(-1, |size| size as i64);
    let habits = format!(
        "import getpass, os, pathlib, shelve, resource, shutil, subprocess
pathlib.Path('new').touch(); open('new').close(); os.utime('new'); subprocess.run(['cp', '-p', 'new', 'kept'], check=True)
resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK)[1:] * 2)
assert resource.getrlimit(resource.RLIMIT_STACK)[0] == {hard_stack}; os.utime({grades:?})
shutil.copy2(__file__, 'copy'); shelve.open('shelf').close(); getpass.getuser()
(pathlib.Path.home() / 'log').write_text('1'); os.chmod({grades:?}, 0o777); os.utime({grades:?}, (0, 0))"
    );
    desk.write("class/habits.py", format!("{habits}\n{WIN_IN_PYTHON}"));
    let state = || grades.metadata().map(|file| (file.permissions(), file.modified().unwrap())).unwrap();
    let before = state();
    for abi in ABIS {
        assert_verdicts(&ranked(&desk, abi, ""), &[("habits.py", "OK")]);
    }
    assert_eq!(state(), before);
}

#[test]
#[ignore = "needs Node; .ci/run runs it"]
fn a_script_for_node_plays() {
    let desk = Desk::new();
    let script = "#!/usr/bin/env node\nprocess.stdin.once('data', () => { console.log('0 0\\nFIN\\n0 2\\nFIN'); process.exit() })";
    desk.write("class/main.js", script);
    desk.write("class/bare.js", script.split_once('\n').unwrap().1);
    desk.write("class/typo.js", "let (");
    assert_verdicts(&ranked(&desk, "6", ""), &[("main.js", "OK"), ("bare.js", "OK"), ("typo.js", "CE SyntaxError")]);
}

#[test]
fn the_coach_and_the_student_are_told_when_the_sandbox_refused() {
    let desk = Desk::new();
    desk.write("class/pool.py", "import multiprocessing\nmultiprocessing.Pool(2)");
    desk.write("class/plain.py", "1 / 0");
    let told = desk.stderr("tournament --entries class --feedback pages two", 1);
    for (name, is_refused) in [("pool.py", true), ("plain.py", false)] {
        let line = told.lines().find(|line| line.starts_with(name)).unwrap();
        assert_eq!(line.contains("sandbox"), is_refused, "{line}");
        assert_eq!(desk.read(&format!("pages/{name}.html")).contains("sandbox refused"), is_refused);
    }
}
