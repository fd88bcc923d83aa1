//! Drives headless Chromium through ChromeDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// A program that a test needs is missing. That is a failure only where all of them should be there.
pub fn skip(program: &str) {
    assert!(std::env::var_os("GALLOPER_NEED_SERVERS").is_none(), "{program} is not installed");
    eprintln!("skipped: {program} is not installed");
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

/// One request to a server on this machine. Each of `headers` ends its own line.
pub fn request(port: u16, method: &str, path: &str, headers: &str, body: &str) -> Answer {
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
    let text = format!(
        "{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {}\r\n{headers}\r\n{body}",
        body.len()
    );
    // A server may refuse a body before it has all of it.
    let _ = stream.get_mut().write_all(text.as_bytes());
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert!(stream.read_line(&mut head).unwrap() > 0, "no answer to {method} {path}");
    }
    let length = head
        .to_lowercase()
        .split_once("content-length:")
        .map_or(0, |(_, rest)| rest.lines().next().unwrap().trim().parse().unwrap());
    let mut body = vec![0; length];
    stream.read_exact(&mut body).unwrap();
    Answer { status: head[9..12].parse().unwrap(), head, body: String::from_utf8_lossy(&body).into_owned() }
}

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    /// A window of that size. `None` if ChromeDriver is not installed.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        let Ok(mut driver) =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        else {
            skip("chromedriver");
            return None;
        };
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok())
            .unwrap();
        std::thread::spawn(move || lines.count());
        let mut arguments = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage".to_owned();
        // Chromium will not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n") {
            arguments += " --no-sandbox";
        }
        let screen = json!({ "deviceMetrics": { "width": width, "height": height, "pixelRatio": 1, "touch": false, "mobile": width < 600 } });
        let options = json!({ "args": arguments.split(' ').collect::<Vec<_>>(), "mobileEmulation": screen });
        let wanted = json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "SEVERE" }, "timeouts": { "implicit": 20_000 } });
        let mut browser = Self { driver, port, session: "/session".to_owned() };
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        Some(browser)
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let answer = request(self.port, "POST", &format!("{}{path}", self.session), "", &body.to_string());
        assert_eq!(answer.status, 200, "{path} {body}: {}", answer.body);
        serde_json::from_str::<Value>(&answer.body).unwrap()["value"].take()
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn script(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn text(&self, selector: &str) -> String {
        self.script(&format!("document.querySelector({})?.textContent ?? ''", json!(selector)))
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn wait_for(&self, selector: &str, words: &str) {
        let start = Instant::now();
        while !self.text(selector).contains(words) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "{selector} never said {words}: {}",
                self.text(selector)
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Checks that nothing went wrong on the page, and that it is no wider than the window.
    pub fn assert_sound(&self) {
        assert_eq!(self.post("/se/log", json!({ "type": "browser" })), json!([]));
        assert_eq!(self.script("document.documentElement.scrollWidth <= screen.width"), json!(true));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        request(self.port, "DELETE", &self.session, "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
