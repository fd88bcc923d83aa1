//! Drives headless Chromium through ChromeDriver, for the tests that need a real browser.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::served::Line;

/// How long a page is given to do what a test waits for.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A window narrower than this is a phone, with a touch screen.
const PHONE_WIDTH: u32 = 600;

/// Reports that a program that a test needs is missing. That is a failure only where all of them
/// should be there.
pub fn skip(program: &str) {
    assert!(
        std::env::var_os("GALLOPER_NEED_SERVERS").is_none(),
        "{program} is not installed"
    );
    eprintln!("skipped: {program} is not installed");
}

/// ChromeDriver and its port. `None` if it is not installed.
fn start_driver() -> Option<(Child, u16)> {
    // It can exit without having announced a port, as when another test takes the one it chose.
    for _ in 0..3 {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        if let Some(port) = announced_port(&mut driver) {
            return Some((driver, port));
        }
        driver.wait().unwrap();
    }
    panic!("ChromeDriver will not start");
}

/// Reads the port that ChromeDriver announces, and discards the rest of its output.
fn announced_port(driver: &mut Child) -> Option<u16> {
    let mut lines = BufReader::new(driver.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let port = lines.find_map(|line| {
        let (_, port) = line.split_once("successfully on port ")?;
        port.trim_end_matches('.').parse().ok()
    });
    std::thread::spawn(move || lines.count());
    port
}

fn is_root() -> bool {
    let user = Command::new("id").arg("-u").output();
    user.is_ok_and(|output| output.stdout == b"0\n")
}

/// What to ask ChromeDriver for, to have a window of that size.
fn capabilities(width: u32, height: u32) -> Value {
    let mut arguments = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
    ];
    // Chromium will not start as root with its sandbox on.
    if is_root() {
        arguments.push("--no-sandbox");
    }
    let is_phone = width < PHONE_WIDTH;
    let screen = json!({
        "width": width,
        "height": height,
        "pixelRatio": 1,
        "touch": is_phone,
        "mobile": is_phone,
    });
    json!({
        "goog:chromeOptions": { "args": arguments, "mobileEmulation": { "deviceMetrics": screen } },
        "goog:loggingPrefs": { "browser": "SEVERE" },
        "unhandledPromptBehavior": "accept",
        "timeouts": { "implicit": 20_000 },
    })
}

/// Goes to the first point, presses, goes through the others, and lets go.
fn stroke(points: &[[i64; 2]]) -> Vec<Value> {
    let mut actions = Vec::new();
    for [x, y] in points {
        actions.push(json!({ "type": "pointerMove", "x": x, "y": y, "duration": 60 }));
    }
    actions.insert(1, json!({ "type": "pointerDown", "button": 0 }));
    actions.push(json!({ "type": "pointerUp", "button": 0 }));
    actions
}

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    width: u32,
}

impl Browser {
    /// A window of that size. `None` if ChromeDriver is not installed.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        let Some((driver, port)) = start_driver() else {
            skip("chromedriver");
            return None;
        };
        let wanted = capabilities(width, height);
        let mut browser = Self {
            driver,
            port,
            width,
            session: "/session".to_owned(),
        };
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        Some(browser)
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let answer = Line::new(self.port).request(
            "POST",
            &format!("{}{path}", self.session),
            "",
            &body.to_string(),
        );
        assert_eq!(answer.status, 200, "{path} {body}: {}", answer.body);
        serde_json::from_str::<Value>(&answer.body).unwrap()["value"].take()
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn script(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    /// Calls a JavaScript function with the first element that matches, or with `null`.
    fn run_on(&self, selector: &str, function: &str) -> Value {
        let selector = json!(selector);
        self.script(&format!("({function})(document.querySelector({selector}))"))
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post(
            "/element",
            json!({ "using": "css selector", "value": selector }),
        );
        format!(
            "/element/{}",
            found
                .as_object()
                .unwrap()
                .values()
                .next()
                .unwrap()
                .as_str()
                .unwrap()
        )
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    /// A page ignores clicks for a second after it changes, since they were meant for what was
    /// there before.
    pub fn wait_a_second(&self) {
        self.script("new Promise((done) => setTimeout(done, 1000))");
    }

    pub fn type_in(&self, selector: &str, text: &str) {
        self.post(
            &format!("{}/value", self.element(selector)),
            json!({ "text": text }),
        );
    }

    /// Where a place on the table is in the window, once the map is in view.
    pub fn spot(&self, [x, y]: [f64; 2]) -> [i64; 2] {
        self.script("document.querySelector('#window').scrollIntoView({ block: 'nearest' })");
        let to_screen = "document.querySelector('#handles').getScreenCTM()";
        let at = self.script(&format!(
            "new DOMPoint({x}, {y}).matrixTransform({to_screen}).toJSON()"
        ));
        ["x", "y"].map(|axis| at[axis].as_f64().unwrap().round() as i64)
    }

    /// The middle of the map's label that starts with these words.
    pub fn label(&self, start: &str) -> [i64; 2] {
        let sheet = "document.querySelector('#plans svg') ?? document.querySelector('#troops svg')";
        let start = json!(start);
        let label = format!(
            "[...({sheet}).querySelectorAll('text')]\
             .find((text) => text.textContent.startsWith({start}))"
        );
        let middle_of = "({ x, y, width, height }) => [x + width / 2, y + height / 2]";
        let middle = self.script(&format!("({middle_of})({label}.getBoundingClientRect())"));
        [0, 1].map(|axis| middle[axis].as_f64().unwrap().round() as i64)
    }

    pub fn tap(&self, at: [i64; 2]) {
        self.touch("touch", &[&[at]]);
    }

    /// Presses the button with these words, once it is there.
    pub fn press(&self, words: &str) {
        let button = format!(
            "[...document.querySelectorAll('button')].find((button) => \
             button.checkVisibility() && button.textContent.startsWith({}))",
            json!(words)
        );
        self.wait_until(&format!("!!{button}"));
        self.script(&format!("{button}.click()"));
    }

    /// Whether the whole of that element is in the window, with nothing over it or cutting it off.
    pub fn shows(&self, selector: &str) -> bool {
        let is_uncovered = "(part) => {
            const { left, right, top, bottom } = part.getBoundingClientRect();
            const isOnTop = (y) => part.contains(document.elementFromPoint((left + right) / 2, y));
            return isOnTop(top + 2) && isOnTop(bottom - 2);
        }";
        self.run_on(selector, is_uncovered) == true
    }

    pub fn wait_until(&self, expression: &str) {
        let start = Instant::now();
        while self.script(expression) != true {
            if start.elapsed() > PATIENCE {
                self.photograph("failure");
                panic!("never: {expression}");
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Each finger goes down at the first of its points, and comes up at the last.
    pub fn touch(&self, kind: &str, fingers: &[&[[i64; 2]]]) {
        let mut pointers = Vec::new();
        for (number, points) in fingers.iter().enumerate() {
            pointers.push(json!({
                "type": "pointer",
                "id": format!("{kind}{number}"),
                "parameters": { "pointerType": kind },
                "actions": stroke(points),
            }));
        }
        self.post("/actions", json!({ "actions": pointers }));
    }

    /// With `GALLOPER_SCREENSHOTS` set to a folder, saves what the window shows there.
    pub fn photograph(&self, name: &str) {
        if let Some(folder) = std::env::var_os("GALLOPER_SCREENSHOTS") {
            let picture = self.post(
                "/goog/cdp/execute",
                json!({ "cmd": "Page.captureScreenshot", "params": {} }),
            );
            let bytes =
                mail_parser::Encoding::Base64.decode(picture["data"].as_str().unwrap().as_bytes());
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}.png")),
                bytes,
            )
            .unwrap();
        }
    }

    /// What an element says, or has typed in it. Empty if there is no such element.
    pub fn text(&self, selector: &str) -> String {
        let read = "(found) => found?.type == 'textarea' ? found.value : found?.textContent ?? ''";
        self.run_on(selector, read).as_str().unwrap().to_owned()
    }

    pub fn wait_for(&self, selector: &str, words: &str) {
        let start = Instant::now();
        while !self.text(selector).contains(words) {
            if start.elapsed() > PATIENCE {
                self.photograph("failure");
                panic!("{selector} never said {words}: {}", self.text(selector));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Checks that nothing went wrong on the page, and that it is no wider than the window.
    pub fn assert_sound(&self) {
        let mut errors = self
            .post("/se/log", json!({ "type": "browser" }))
            .as_array()
            .unwrap()
            .clone();
        errors.retain(|error| {
            !error["message"]
                .as_str()
                .unwrap()
                .contains("409 (Conflict)")
        });
        assert_eq!(json!(errors), json!([]));
        let width = self
            .script("document.documentElement.scrollWidth")
            .as_u64()
            .unwrap();
        assert!(
            width <= self.width.into(),
            "{width} pixels in a window of {}",
            self.width
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        Line::new(self.port).request("DELETE", &self.session, "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
