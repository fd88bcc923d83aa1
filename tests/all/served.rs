//! Runs `galloper serve` on a home, and makes HTTP requests to it. The benchmark uses this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

/// A connection to a server on this machine.
pub struct Line {
    stream: BufReader<TcpStream>,
    port: u16,
}

impl Line {
    pub fn new(port: u16) -> Self {
        let stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
        Self { stream, port }
    }

    /// Each of `headers` ends its own line.
    pub fn request(&mut self, method: &str, path: &str, headers: &str, body: &str) -> Answer {
        self.send(method, path, headers, body.as_bytes())
    }

    pub fn send(&mut self, method: &str, path: &str, headers: &str, body: &[u8]) -> Answer {
        let Self { stream, port } = self;
        let length = body.len();
        let request_head = format!(
            "{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\
             Content-Length: {length}\r\n{headers}\r\n"
        );
        // A server may refuse a body before it has all of it.
        let _ = stream
            .get_mut()
            .write_all(&[request_head.as_bytes(), body].concat());
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(
                stream.read_line(&mut head).unwrap() > 0,
                "no answer to {method} {path}"
            );
        }
        let mut body = vec![0; content_length(&head)];
        stream.read_exact(&mut body).unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Answer {
            status,
            head,
            body: String::from_utf8_lossy(&body).into_owned(),
        }
    }
}

fn content_length(head: &str) -> usize {
    match head.to_lowercase().split_once("content-length:") {
        Some((_, rest)) => rest.lines().next().unwrap().trim().parse().unwrap(),
        None => 0,
    }
}

pub fn encoded(fields: &[(&str, &str)]) -> String {
    serde_urlencoded::to_string(fields).unwrap()
}

/// A running server, which is stopped when this is dropped.
pub struct Served {
    child: Child,
    pub port: u16,
    /// The path of the umpire's desk.
    pub desk: String,
}

impl Served {
    pub fn new(home: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_galloper"));
        command
            .env("GALLOPER_HOME", home)
            .args(["serve", "--listen", "127.0.0.1:0"])
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The second line that it prints is the link to the desk.
        let link = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .nth(1)
            .unwrap()
            .unwrap();
        let (port, path) = link
            .trim()
            .strip_prefix("http://127.0.0.1:")
            .unwrap()
            .split_once('/')
            .unwrap();
        Self {
            child,
            port: port.parse().unwrap(),
            desk: format!("/{path}"),
        }
    }

    pub fn get(&self, path: &str) -> Answer {
        Line::new(self.port).request("GET", path, "", "")
    }

    /// The paths of a game's links: each person's in the scenario's order, and then the
    /// projector's.
    pub fn links(&self, game: &str) -> Vec<String> {
        let page = self.get(&format!("{}{game}/codes", self.desk)).body;
        let start = format!("href=\"http://127.0.0.1:{}", self.port);
        page.split(&start)
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
