//! `--watch`: what calls for a build, what the server gives, and how it ends.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{Folder, Run};

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(120);
const IDLE: &str = "waiting for changes";

/// A running `cfglens … --watch`.
struct Watcher {
    child: Child,
    /// Of both standard output and standard error.
    lines: Receiver<String>,
}

impl Watcher {
    fn start(folder: &Folder, args: &str) -> Self {
        let (verb, rest) = args.split_once(' ').unwrap();
        Self::of(folder.command([verb, "--watch"].into_iter().chain(rest.split(' '))))
    }

    fn of(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        let read = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || read.for_each(|line| _ = sender.send(line)));
        Self { child: command.spawn().unwrap(), lines }
    }

    /// What it says, up to the first line with `words`.
    #[track_caller]
    fn until(&self, words: &str) -> String {
        let mut said = String::new();
        while !said.contains(words) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no {words:?} in {said}")
            };
            said += &(line + "\n");
        }
        said
    }

    /// Waits for the end of a build that says `words`.
    #[track_caller]
    fn builds(&self, words: &str) {
        self.until(words);
        self.until(IDLE);
    }

    /// The server's host and port.
    fn address(&self) -> String {
        let said = self.until("http://");
        said.split_once("http://").unwrap().1.trim_end().trim_end_matches('/').to_owned()
    }

    fn interrupt(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            Run::of(Command::new("sh").args(["-c", "kill -INT $0", &self.child.id().to_string()]));
            self.child.wait().unwrap();
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.interrupt();
    }
}

fn send(address: &str, request: &str) -> TcpStream {
    let mut server = TcpStream::connect(address).unwrap();
    server.set_read_timeout(Some(PATIENCE)).unwrap();
    server.write_all(format!("{request}\r\n\r\n").as_bytes()).unwrap();
    server
}

fn answer(address: &str, request: &str) -> String {
    let mut answer = String::new();
    send(address, request).read_to_string(&mut answer).unwrap();
    answer
}

fn status(address: &str) -> serde_json::Value {
    let request = format!("GET / HTTP/1.1\r\nHost: {address}\r\nAccept: text/event-stream");
    let mut lines = BufReader::new(send(address, &request)).lines().map(Result::unwrap);
    lines.find_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok()).unwrap()
}

/// As many editors do: to another file, which is then renamed.
fn save(folder: &Folder, name: &str, text: &str) {
    fs::create_dir_all(folder.path(name).with_file_name("")).unwrap();
    fs::write(folder.path("draft~"), text).unwrap();
    fs::rename(folder.path("draft~"), folder.path(name)).unwrap();
}

fn c_function(name: &str) -> String {
    format!("int g(void);\nint {name}(int x) {{ return x ? g() + 1 : 2; }}\n")
}

fn rust_function(name: &str) -> String {
    format!("#[no_mangle]\npub fn {name}(x: u32) -> u32 {{ if x > 1 {{ 3 }} else {{ x }} }}\n")
}

#[test]
fn the_page_follows_the_source_and_outlasts_an_error() {
    let folder = Folder::new().with("a.c", "int broken(");
    let watcher = Watcher::start(&folder, "why a.c -o a.html");
    let address = watcher.address();
    let page = || answer(&address, &format!("GET / HTTP/1.1\r\nHost: {address}"));
    watcher.builds("error");
    assert!(status(&address)["error"].as_str().unwrap().contains("a.c:1:12: error"));
    assert!(page().contains("the first build that succeeds") && !folder.path("a.html").exists());

    fs::write(folder.path("a.c"), c_function("first_one")).unwrap();
    watcher.builds("wrote a.html");
    let good = folder.read("a.html");
    assert!(
        good.contains("first_one") && !good.contains("<script") && !good.contains("connect-src")
    );
    assert!(page().contains("first_one") && page().contains("follow(1)"));
    assert!(status(&address)["error"].is_null());

    save(&folder, "a.c", "#error not yet");
    watcher.builds("not yet");
    assert!(status(&address)["error"].as_str().unwrap().contains("not yet"));
    assert!(page().contains("follow(1)") && folder.read("a.html") == good);

    save(&folder, "a.c", &c_function("second_one"));
    watcher.builds("wrote a.html");
    assert!(page().contains("second_one") && folder.read("a.html").contains("second_one"));
}

#[test]
fn the_server_gives_only_the_page_and_only_under_its_own_name() {
    let folder = Folder::new().with("a.c", c_function("secret"));
    let watcher = Watcher::start(&folder, "view a.c");
    let address = watcher.address();
    watcher.builds("wrote a.html");
    let port = address.strip_prefix("127.0.0.1:").unwrap();
    for (start, host, code) in [
        ("GET /", &*address, 200),
        ("GET /", &format!("localhost:{port}"), 200),
        ("GET /", &format!("example.com:{port}"), 403),
        ("GET /", &format!("localhost.example.com:{port}"), 403),
        ("GET /", &format!("{address}\r\nHost: example.com"), 403),
        ("GET /", "example.com\r\nAccept: text/event-stream", 403),
        ("GET /", "", 403),
        ("GET /a.c", &address, 404),
        ("GET /a.html", &address, 404),
        ("GET /../a.c", &address, 404),
        ("POST /", &address, 405),
        ("this is no request", &address, 400),
    ] {
        let answer = answer(&address, &format!("{start} HTTP/1.1\r\nHost: {host}"));
        assert!(answer.starts_with(&format!("HTTP/1.1 {code} ")), "{start} {host}: {answer}");
        assert_eq!(answer.contains("<html"), code == 200);
    }
}

#[test]
fn headers_are_watched_even_before_they_exist() {
    let folder = Folder::new().with("a.c", "#include \"b c.h\"\n").with("include/b c.h", "int (");
    let watcher = Watcher::start(&folder, "pipeline a.c --passes sroa -- -Iinclude");
    watcher.builds("error");
    save(&folder, "include/b c.h", &c_function("mended"));
    watcher.builds("mended");
    save(&folder, "include/b c.h", "#include <deep/new.h>\n");
    watcher.builds("file not found");
    save(&folder, "include/deep/new.h", &c_function("made_later"));
    watcher.builds("made_later");

    // A header that is no longer included calls for nothing.
    save(&folder, "a.c", &c_function("alone"));
    watcher.builds("alone");
    save(&folder, "include/deep/new.h", "");
    assert!(watcher.lines.recv_timeout(Duration::from_millis(300)).is_err());
}

#[test]
fn a_link_is_followed_and_a_folder_may_be_made_anew() {
    let folder = Folder::new().with("real/a.c", c_function("first_one"));
    std::os::unix::fs::symlink("real/a.c", folder.path("a.c")).unwrap();
    let watcher = Watcher::start(&folder, "pipeline a.c --passes sroa");
    watcher.builds("first_one");
    fs::remove_dir_all(folder.path("real")).unwrap();
    watcher.builds("cannot read");
    save(&folder, "real/a.c", &c_function("second_one"));
    watcher.builds("second_one");
}

#[test]
fn the_compilation_database_is_watched() {
    let folder = Folder::new().with("a.c", c_function("NAME"));
    let watcher = Watcher::start(&folder, "pipeline a.c --passes sroa -o pictures");
    watcher.builds("wrote");
    for name in ["first_one", "second_one"] {
        let entry =
            format!(r#"[{{"directory": "..", "file": "a.c", "command": "cc -DNAME={name}"}}]"#);
        save(&folder, "build/compile_commands.json", &entry);
        watcher.builds("wrote");
        assert!(folder.path(&format!("pictures/{name}.after.svg")).exists());
    }
}

#[test]
fn rust_modules_are_watched_even_if_they_do_not_parse() {
    let folder = Folder::new().with("a.rs", "pub mod b;\n").with("b.rs", "fn (");
    let watcher = Watcher::start(&folder, "pipeline a.rs --passes sroa");
    watcher.builds("error");
    save(&folder, "b.rs", "pub mod c;\n");
    watcher.builds("file not found");
    for name in ["first_one", "second_one"] {
        save(&folder, "b/c.rs", &rust_function(name));
        watcher.builds(name);
    }
}

#[test]
fn a_cargo_package_is_watched_with_those_that_it_uses() {
    let manifest = |name, rest| format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}");
    let uses = "[dependencies]\nused.path = '../used'\n";
    let folder = Folder::new()
        .with("top/Cargo.toml", manifest("top", uses))
        .with("top/src/lib.rs", "mod part;\npub use part::first_one;\n")
        .with("top/src/part.rs", "")
        .with("used/Cargo.toml", manifest("used", ""))
        .with("used/src/lib.rs", "");
    let watcher = Watcher::start(&folder, "pipeline top/Cargo.toml --passes sroa");
    watcher.builds("unresolved import");
    save(&folder, "top/src/part.rs", &(rust_function("first_one") + &rust_function("second_one")));
    watcher.builds("second_one");
    save(&folder, "used/src/lib.rs", "compile_error!(\"not yet\");");
    watcher.builds("not yet");
    save(&folder, "used/Cargo.toml", "[package");
    watcher.builds("unclosed table");
}

#[test]
fn an_edit_stops_a_slow_build_and_ctrl_c_leaves_nothing() {
    let folder = Folder::new()
        .with("a.ll", "define void @f() {\n  ret void\n}\n")
        .with("tmp/kept", "")
        .with_script("opt", "echo $$ >> started; exec sleep 600");
    let mut command = folder.command("view a.ll --watch --prepare sroa --opt ./opt".split(' '));
    command.env("TMPDIR", folder.path("tmp"));
    let mut watcher = Watcher::of(command);
    let started = || fs::read_to_string(folder.path("started")).unwrap_or_default();
    let wait_for_run = |count| {
        let mut tries =
            (0..PATIENCE.as_millis()).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
        assert!(tries.any(|_| started().lines().count() == count));
    };
    wait_for_run(1);
    save(&folder, "a.ll", "define void @g() {\n  ret void\n}\n");
    wait_for_run(2);
    watcher.interrupt();
    for id in started().lines() {
        assert_ne!(Run::of(Command::new("sh").args(["-c", "kill -0 $0", id])).status, Some(0));
    }
    let count = |name| fs::read_dir(folder.path(name)).unwrap().count();
    assert_eq!([count("tmp"), count("")], [1, 4]);
}

#[test]
fn open_shows_the_live_page() {
    let folder =
        Folder::new().with("a.c", c_function("f")).with_script("browser", "echo \"$1\" >> opened");
    let mut command = folder.command(["view", "a.c", "--watch", "--open"]);
    command.env("BROWSER", folder.path("browser"));
    let watcher = Watcher::of(command);
    let address = watcher.address();
    watcher.builds("wrote");
    save(&folder, "a.c", &c_function("h"));
    watcher.builds("wrote");
    assert_eq!(folder.read("opened"), format!("http://{address}/\n"));
}

#[test]
fn what_cannot_be_watched_is_refused() {
    let folder = Folder::new().with("a.ll", "define void @f() {\n  ret void\n}\n");
    for (args, message) in [
        ("view - --watch", "cannot watch standard input"),
        ("why /dev/null --watch", "not a regular file"),
        ("pipeline missing.c --watch", "cannot read missing.c"),
        ("view a.ll --watch -o -", "name a file after `-o`"),
        ("why a.ll --watch --open", "there is no page to open"),
    ] {
        folder.cfglens(args.split(' ')).fails_with(message);
    }
    Watcher::start(&folder, "pipeline a.ll --emit a.ll").builds("will not write over a.ll");
}
