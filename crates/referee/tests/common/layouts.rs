//! Entries as students lay them out. In each, one known file is the program.
//!
//! Every program shoots the first cell `WASTE` times more than it needs to, and then goes on in reading order.

const PYTHON: &str = "def play(waste):
    for _ in range(int(input())):
        rows, cols = map(int, input().split())
        afloat = sum(map(int, input().split()))
        cell = -waste
        while afloat:
            print(*divmod(max(cell, 0), cols), flush=True)
            afloat -= input() == 'HUNDIDO' and cell >= 0
            cell += 1
        print('FIN', flush=True)
";
const C: &str = r#"#include <stdio.h>
void play(int waste) {
    int boards, rows, cols, a, b, c, d, e;
    char reply[9];
    for (scanf("%d", &boards); boards--; puts("FIN"), fflush(stdout)) {
        scanf("%d%d%d%d%d%d%d", &rows, &cols, &a, &b, &c, &d, &e);
        for (int cell = -waste, afloat = a + b + c + d + e; afloat; cell++) {
            printf("%d %d\n", cell < 0 ? 0 : cell / cols, cell < 0 ? 0 : cell % cols);
            fflush(stdout);
            scanf("%8s", reply);
            afloat -= reply[0] == 'H' && cell >= 0;
        }
    }
}
"#;
const RUST: &str = r#"pub fn play(waste: i32) {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let numbers = |line: Option<String>| -> Vec<i32> { line.unwrap().split(' ').map(|word| word.parse().unwrap()).collect() };
    for _ in 0..numbers(lines.next())[0] {
        let cols = numbers(lines.next())[1];
        let mut afloat: i32 = numbers(lines.next()).iter().sum();
        let mut cell = -waste;
        while afloat > 0 {
            println!("{} {}", cell.max(0) / cols, cell.max(0) % cols);
            afloat -= i32::from(lines.next().unwrap() == "HUNDIDO" && cell >= 0);
            cell += 1;
        }
        println!("FIN");
    }
}
"#;
const JAVA: &str = r#"public static void play(int waste) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    for (int boards = in.nextInt(); boards > 0; boards--) {
        int rows = in.nextInt(), cols = in.nextInt(), afloat = 0;
        for (int size = 0; size < 5; size++) afloat += in.nextInt();
        for (int cell = -waste; afloat > 0; cell++) {
            System.out.println(Math.max(cell, 0) / cols + " " + Math.max(cell, 0) % cols);
            if (in.next().equals("HUNDIDO") && cell >= 0) afloat--;
        }
        System.out.println("FIN");
    }
}
"#;

/// The first file is the program. `PLAY` stands for the function above in that file's language, and `¤` for a byte of
/// Windows-1252.
type Layout = &'static [(&'static str, &'static str)];

const WITHOUT_JAVA: &[Layout] = &[
    &[("barcos.py", "PLAY\nplay(WASTE)"), ("main.py", "print('Hi, PyCharm')")],
    &[("bot.py", "PLAY\nif __name__ == '__main__': play(WASTE)"), ("check.py", "import bot\nassert bot.play")],
    &[("bot.py", "PLAY\nplay(WASTE)"), ("test_bot.py", "import bot"), ("build.sh", "#!/bin/sh\nexit 1")],
    &[("bot/__main__.py", "from .aim import play\nplay(WASTE)"), ("bot/__init__.py", ""), ("bot/aim.py", "PLAY")],
    &[("work/src/bot/cli.py", "from bot.aim import play\nplay(WASTE)"), ("work/src/bot/aim.py", "PLAY")],
    &[("src/main.py", "PLAY\nplay(int(open('data/waste.txt').read()))"), ("data/waste.txt", "WASTE")],
    &[("main.py", "from player import play\nplay(WASTE)"), ("player.py", "PLAY\nif __name__ == '__main__': play(999)")],
    &[("game.c", "void play(int);\nint main(void) { play(WASTE); }"), ("aim.c", "PLAY/*\nint main(void) {}\n*/")],
    &[
        ("main.c", "// ¤\n#define START main\nPLAY\nint START(void) { play(WASTE); }"),
        ("plot.py", "import no_such_module"),
    ],
    &[
        ("src/game.cpp", "#include <sea/aim.h>\nint main() { play(WASTE); }"),
        ("src/aim.cpp", "PLAY\n#ifdef TRIAL\nint main() { play(999); }\n#endif"),
        ("include/sea/aim.h", "void play(int);"),
        ("old/aim.cpp", "void play(int) {}"),
        ("tests/main.cpp", "#include <no/such/framework.h>"),
        ("check.cpp", "int main() { return 0; }"),
    ],
    &[
        ("game.cc", "typedef int Waste;\n#include \"player.cc\"\nint main() { play(waste); }"),
        ("player.cc", "Waste waste = WASTE;\nPLAY"),
    ],
    &[
        ("bot.rs", "mod player;\nconst W: i32 = WASTE;\nfn main() { player::go(); }"),
        ("player.rs", "PLAY\npub fn go() { play(crate::W); }"),
    ],
    &[
        ("sea/src/main.rs", "fn main() { sea_bot::play(WASTE); }"),
        ("sea/src/lib.rs", "PLAY"),
        ("sea/src/bin/bench.rs", "fn main() {}"),
        ("sea/tests/aim.rs", "#[test]\nfn aims() {}"),
        ("sea/Cargo.toml", "[package]\nname = 'sea-bot'\nversion = '0.1.0'\nedition = '2024'"),
    ],
    &[("main.py", "PLAY\nplay(WASTE)"), ("run.sh", "#!/bin/sh\nexec python3 main.py")],
    &[("bot.py", "PLAY\nplay(WASTE)"), ("venv/pyvenv.cfg", ""), ("venv/lib/python3.11/main.py", "PLAY\nplay(999)")],
    &[("bot.c", "PLAY\nint main(void) { play(WASTE); }")],
    &[("bot.py", "PLAY\nplay(WASTE)")],
];
const WITH_JAVA: &[Layout] = &[
    &[
        ("Barcos.java", "// ¤\npublic class Barcos { PLAY public static void main(String[] a) { play(WASTE); } }"),
        ("Main.java", "public class Main { public static void main(String[] a) { System.out.println(\"Hello\"); } }"),
    ],
    &[
        (
            "src/main/java/sea/App.java",
            "package sea; public class App { public static void main(String[] a) throws Exception {
            Aim.play(new java.util.Scanner(App.class.getResourceAsStream(\"/waste.txt\")).nextInt()); } }",
        ),
        ("src/main/java/sea/Aim.java", "package sea; class Aim { PLAY }"),
        ("src/main/java/module-info.java", "module sea {}"),
        ("src/main/resources/waste.txt", "WASTE"),
        (
            "src/test/java/sea/AppTest.java",
            "package sea; import org.junit.Test; class AppTest { @Test void aims() {} }",
        ),
        ("gradlew", "#!/bin/sh\nexit 1"),
    ],
];

pub struct Student {
    pub name: String,
    pub program: &'static str,
    /// From the folder of the class.
    pub files: Vec<(String, Vec<u8>)>,
}

pub fn layouts(has_java: bool) -> Vec<Layout> {
    [WITHOUT_JAVA, if has_java { WITH_JAVA } else { &[] }].concat()
}

fn contents(path: &str, text: &str, waste: usize) -> Vec<u8> {
    let play = match path.rsplit('.').next() {
        Some("py") => PYTHON,
        Some("rs") => RUST,
        Some("java") => JAVA,
        _ => C,
    };
    let text = text.replace("PLAY", play).replace("WASTE", &waste.to_string());
    text.split('¤').map(str::as_bytes).collect::<Vec<_>>().join(&0xF3)
}

/// The layouts in turn. Student `k` wastes `k` shots on each board.
pub fn class_of(size: usize, has_java: bool) -> Vec<Student> {
    let student = |(number, layout): (usize, Layout)| {
        // The order of the names is not that of the ranking.
        let name = format!("{} student {number}", number % 7);
        let files =
            layout.iter().map(|(path, text)| (format!("{name}/{path}"), contents(path, text, number))).collect();
        Student { name, program: layout[0].0, files }
    };
    layouts(has_java).into_iter().cycle().take(size).enumerate().map(student).collect()
}
