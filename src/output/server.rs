//! The server of `--watch`. It has one address, `/`, and reads no file.
//!
//! A browser gets the latest page there, with [a script](../../web/watch.js) added. The script asks
//! the same address for a stream of events, each of which is the `Status`.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use crate::terminal::{harmless, unstyled};
use crate::{Error, Result};

const SCRIPT: &str = include_str!("../../web/watch.js");
const NO_PAGE_YET: &str = include_str!("../../web/waiting.html");
/// Cookies of other programs on this machine come along with each request.
const LONGEST_REQUEST: usize = 64 << 10;
/// After so long, a silent client is dropped, and a listening one is tested with an event.
const PATIENCE: Duration = Duration::from_secs(30);
const EVENTS: &str = "text/event-stream";

#[derive(Clone)]
pub struct Server {
    port: u16,
    shared: Arc<(Mutex<State>, Condvar)>,
}

struct State {
    page: Arc<str>,
    status: Status,
}

#[derive(Clone, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    /// How many pages there have been.
    version: u64,
    error: Option<String>,
    is_building: bool,
}

impl Server {
    pub fn start() -> Result<Self> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|listener| Ok((listener.local_addr()?.port(), listener)));
        let (port, listener) =
            bound.map_err(|cause| Error::new(format!("cannot serve the page: {cause}")))?;
        let state = State { page: with_script(NO_PAGE_YET, 0), status: Status::default() };
        let server = Self { port, shared: Arc::new((Mutex::new(state), Condvar::new())) };
        let own = server.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let server = own.clone();
                let _ = thread::Builder::new().spawn(move || server.answer(client));
            }
        });
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub fn show_building(&self) {
        self.state().status.is_building = true;
        self.shared.1.notify_all();
    }

    /// Without a new page, the last one stays.
    pub fn show(&self, page: Option<&str>, error: Option<&str>) {
        let mut state = self.state();
        let version = state.status.version + u64::from(page.is_some());
        if let Some(page) = page {
            state.page = with_script(page, version);
        }
        let error = error.map(|text| unstyled(&harmless(text)));
        state.status = Status { version, error, is_building: false };
        self.shared.1.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().expect("no holder panics")
    }

    fn answer(&self, mut client: TcpStream) -> io::Result<()> {
        client.set_read_timeout(Some(PATIENCE))?;
        client.set_write_timeout(Some(PATIENCE))?;
        client.set_nodelay(true)?;
        let refuse = |client, status| respond(client, status, "text/plain", status);
        let Some(request) = Request::read(&mut client)? else {
            return refuse(&mut client, "400 Bad Request");
        };
        // Any site can make its own name lead here, and could then read the user's source.
        let own_hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        if !own_hosts.contains(&request.host) {
            refuse(&mut client, "403 Forbidden")
        } else if request.path != "/" {
            refuse(&mut client, "404 Not Found")
        } else if request.method != "GET" {
            refuse(&mut client, "405 Method Not Allowed")
        } else if request.accept == EVENTS {
            self.stream_status(&mut client)
        } else {
            let page = self.state().page.clone();
            respond(&mut client, "200 OK", "text/html", &page)
        }
    }

    /// Until the client goes.
    fn stream_status(&self, client: &mut TcpStream) -> io::Result<()> {
        respond(client, "200 OK", EVENTS, "")?;
        loop {
            let sent = self.state().status.clone();
            client.write_all(format!("data: {}\n\n", serde_json::to_string(&sent)?).as_bytes())?;
            drop(self.shared.1.wait_timeout_while(self.state(), PATIENCE, |it| it.status == sent));
        }
    }
}

struct Request {
    method: String,
    /// Without the query.
    path: String,
    host: String,
    accept: String,
}

impl Request {
    /// None if it is not HTTP, or too long.
    fn read(client: &mut TcpStream) -> io::Result<Option<Self>> {
        let (mut bytes, mut len) = (vec![0; LONGEST_REQUEST], 0);
        while let more @ 1.. = client.read(&mut bytes[len..])? {
            len += more;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&bytes[..len]) {
                Ok(httparse::Status::Complete(_)) => return Ok(Self::of(&request)),
                Ok(httparse::Status::Partial) => {}
                Err(_) => break,
            }
        }
        Ok(None)
    }

    fn of(request: &httparse::Request) -> Option<Self> {
        let header = |name: &str| {
            let named = request.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
            let values: Vec<_> = named.map(|it| String::from_utf8_lossy(it.value)).collect();
            values.join(",").to_ascii_lowercase()
        };
        Some(Self {
            method: request.method?.to_owned(),
            path: request.path?.split('?').next()?.to_owned(),
            host: header("Host"),
            accept: header("Accept"),
        })
    }
}

/// The body ends where the connection does.
fn respond(client: &mut TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nAllow: GET\r\n\
         Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n"
    );
    client.write_all(head.as_bytes())?;
    client.write_all(body.as_bytes())
}

/// Each of our pages starts with a policy that forbids all requests, and some forbid scripts too.
fn with_script(page: &str, version: u64) -> Arc<str> {
    const NOTHING: &str = "default-src 'none'";
    let (head, rest) = page.split_once(NOTHING).unwrap_or(("", page));
    let has_scripts = rest.split('"').next().is_some_and(|policy| policy.contains("script-src"));
    let scripts = if has_scripts { "" } else { "; script-src 'unsafe-inline'" };
    let (body, end) = rest.split_at(rest.rfind("</body>").unwrap_or(rest.len()));
    let script = format!("<script type=\"module\">{SCRIPT}\nfollow({version});</script>");
    format!("{head}{NOTHING}; connect-src 'self'{scripts}{body}{script}{end}").into()
}
