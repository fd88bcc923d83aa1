//! Several turns through real servers on loopback: aiosmtpd and Dovecot, with TLS and passwords.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::clients::{self, Sent};
use crate::commands::{Desk, galloper};
use crate::desk::wait_until;
use crate::language::BROOK;
use crate::served::Served;

const DOVECOT: &str = "/usr/sbin/dovecot";
const PYTHON: &str = "/usr/bin/python3";
/// In a Maildir, the inbox is the top folder.
const INBOX: &str = "";

/// The options of `openssl req` that make a key for a short-lived certificate.
const NEW_KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";

/// A server that stops when it is dropped.
struct Running(Child);

impl Running {
    fn start(command: &mut Command, port: u16) -> Self {
        let running = Self(command.stderr(Stdio::null()).spawn().unwrap());
        for _ in 0..300 {
            if TcpStream::connect(("127.0.0.1", port)).is_ok() {
                return running;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{command:?} did not start");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // SIGTERM, unlike `Child::kill`, lets Dovecot stop its own children.
        let kill = format!("kill {}", self.0.id());
        if Command::new("sh").args(["-c", &kill]).status().is_ok() {
            let _ = self.0.wait();
        }
    }
}

fn shell(folder: &Path, script: &str) -> String {
    let output = Command::new("sh")
        .current_dir(folder)
        .args(["-ec", script])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Runs a command, and returns its standard output followed by its standard error.
fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[derive(Clone, Copy)]
struct Ports {
    smtp: u16,
    imap_tls: u16,
    imap_starttls: u16,
    lmtp: u16,
}

impl Ports {
    fn free() -> Self {
        // All four are bound at once, so that they differ.
        let listeners: [TcpListener; 4] =
            std::array::from_fn(|_| TcpListener::bind("127.0.0.1:0").unwrap());
        let [smtp, imap_tls, imap_starttls, lmtp] =
            listeners.map(|listener| listener.local_addr().unwrap().port());
        Self {
            smtp,
            imap_tls,
            imap_starttls,
            lmtp,
        }
    }
}

/// Makes an authority in `ca.pem`, and a certificate for localhost that it signs in `server.pem`.
fn make_certificates(folder: &Path) {
    shell(
        folder,
        &format!("openssl req -x509 {NEW_KEY} -subj /CN=Test -keyout ca.key -out ca.pem"),
    );
    shell(
        folder,
        &format!(
            "openssl req -x509 {NEW_KEY} -subj /CN=localhost -addext \
             subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE -CA ca.pem \
             -CAkey ca.key -keyout server.key -out server.pem"
        ),
    );
}

fn dovecot_config(folder: &Path, ports: Ports) -> String {
    let account = shell(folder, "[ $(id -u) = 0 ] && echo nobody || id -un");
    let group = shell(folder, &format!("id -gn {account}"));
    include_str!("../fixtures/dovecot.conf")
        .replace("FOLDER", &folder.to_string_lossy())
        .replace("GROUP", &group)
        .replace("ACCOUNT", &account)
        .replace("STARTTLS_PORT", &ports.imap_starttls.to_string())
        .replace("TLS_PORT", &ports.imap_tls.to_string())
        .replace("LMTP_PORT", &ports.lmtp.to_string())
}

/// The servers' certificates, settings and mailboxes.
struct Site {
    folder: TempDir,
    ports: Ports,
}

impl Site {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path();
        let ports = Ports::free();
        make_certificates(path);
        shell(path, "mkdir -m 777 mail");
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        fs::write(path.join("dovecot.conf"), dovecot_config(path, ports)).unwrap();
        Self { folder, ports }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn dovecot(&self) -> Running {
        Running::start(
            Command::new(DOVECOT)
                .arg("-Fc")
                .arg(self.path("dovecot.conf")),
            self.ports.lmtp,
        )
    }

    fn smtp(&self) -> Running {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/smtp_server.py");
        let mut command = Command::new(PYTHON);
        command.arg(script).arg(self.folder.path());
        command.args([self.ports.smtp.to_string(), self.ports.lmtp.to_string()]);
        Running::start(&mut command, self.ports.smtp)
    }

    /// What that user has been sent, oldest first.
    fn mail_of(&self, user: &str) -> Vec<Sent> {
        let mut files: Vec<PathBuf> = fs::read_dir(self.path(&format!("mail/{user}/new")))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect();
        files.sort_by_key(|file| file.metadata().unwrap().modified().unwrap());
        files
            .into_iter()
            .map(|file| Sent::parse(fs::read(file).unwrap()))
            .collect()
    }

    /// Puts that user's answer to their latest mail in a folder of the game's mailbox.
    fn answer(&self, user: &str, client: &str, typed: &str, folder: &str) {
        let sent = self.mail_of(user).pop().unwrap();
        let reply = clients::reply(
            &sent,
            &clients::body(client, &sent, typed),
            jiff::Timestamp::now(),
        );
        fs::write(self.path("reply"), &reply).unwrap();
        let name = galloper::dice::Digest::of(reply);
        let target = self.path(&format!("mail/games/{folder}/new/{name}"));
        fs::rename(self.path("reply"), target).unwrap();
    }
}

fn have_servers() -> bool {
    if Path::new(DOVECOT).exists() && have_aiosmtpd() {
        return true;
    }
    assert!(
        std::env::var_os("GALLOPER_NEED_SERVERS").is_none(),
        "Dovecot or aiosmtpd is missing"
    );
    // Written past the test harness, which hides what a passing test prints.
    let how = "apt-get install dovecot-imapd dovecot-lmtpd python3-aiosmtpd openssl";
    let _ = writeln!(
        std::io::stderr(),
        "SKIPPED a test through real mail servers. To run it: {how}"
    );
    false
}

fn have_aiosmtpd() -> bool {
    let output = Command::new(PYTHON)
        .args(["-c", "import aiosmtpd"])
        .output();
    output.is_ok_and(|output| output.status.success())
}

#[test]
fn setup_trusts_the_systems_authorities_and_a_self_signed_certificate_that_it_is_given() {
    if !have_servers() {
        return;
    }
    let site = Site::new();
    let desk = Desk(TempDir::new().unwrap());
    let setup = |option: &str| {
        let command = format!(
            "setup --address games@example.org --imap localhost:{} --smtp localhost:{} \
             --password-env WORD {option}",
            site.ports.imap_tls, site.ports.smtp
        );
        let mut command = galloper(desk.0.path(), &command);
        command.env("WORD", "open-sesame");
        command.env("SSL_CERT_FILE", site.path("ca.pem"));
        printed_by(&mut command)
    };
    let servers = (site.dovecot(), site.smtp());
    assert!(setup("").contains("Mail works both ways"));
    drop(servers);

    // As a server's own installer makes one: an authority, with the machine's name and no other.
    shell(
        site.folder.path(),
        &format!("openssl req -x509 {NEW_KEY} -subj /CN=box -keyout server.key -out server.pem"),
    );
    let _servers = (site.dovecot(), site.smtp());
    let given = |name: &str| setup(&format!("--ca-file {}", site.path(name).display()));
    assert!(given("ca.pem").contains("certificate that cannot be trusted"));
    assert!(given("server.pem").contains("Mail works both ways"));

    // SMTP checks a certificate by itself, and does so before it signs in.
    let config = desk.read("galloper.toml");
    let (without_imap, _) = config.split_once("[mail.imap]").unwrap();
    desk.file(
        "galloper.toml",
        without_imap.replace("server.pem", "ca.pem"),
    );
    let output = galloper(desk.0.path(), "setup --check")
        .env("WORD", "open-sesame")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("certificate that cannot be trusted"));
}

#[test]
fn the_desk_sets_up_a_private_server() {
    if !have_servers() {
        return;
    }
    let site = Site::new();
    let desk = Desk(TempDir::new().unwrap());
    let _servers = (site.dovecot(), site.smtp());
    let served = Served::new(desk.0.path());
    let smtp = format!("localhost:{}", site.ports.smtp);
    let imap = format!("localhost:{}", site.ports.imap_starttls);
    let account = [
        ("address", "games@example.org"),
        ("password", "open-sesame"),
        ("imap", &imap),
        ("smtp", &smtp),
    ];
    let authority = fs::read_to_string(site.path("ca.pem")).unwrap();
    let key = fs::read_to_string(site.path("server.key")).unwrap();
    let starttls = ("imap_security", "starttls");
    for (fields, why) in [
        (
            vec![("certificate", authority.as_str())],
            "did not answer as expected",
        ),
        (vec![starttls], "give its certificate"),
        (vec![starttls, ("certificate", &key)], "private key"),
        (vec![starttls, ("certificate", "MIIB")], "BEGIN CERTIFICATE"),
    ] {
        let said = served.refused("mail", &[&account[..], &fields].concat());
        assert!(said.contains(why), "{said}");
    }
    // A browser sends a box's lines with carriage returns, and pasting may indent them.
    let typed = authority.replace('\n', " \r\n  ");
    let fields = [&account[..], &[starttls, ("certificate", &typed)]].concat();
    assert!(served.done("mail", &fields).contains("works both ways"));

    let game = [
        ("scenario", "ford"),
        ("name", "g"),
        ("address-prussia", "ann@example.org"),
        ("pace", "every 3 days"),
    ];
    served.done("start", &game);
    wait_until("the briefing is sent", || {
        site.path("mail/ann/new")
            .read_dir()
            .is_ok_and(|mail| mail.count() > 0)
    });
    assert!(site.mail_of("ann")[0].says("Sainte-Barbe"));
}

/// Sets up the mail account, after being refused for an unknown authority and a wrong password.
fn set_up_account(site: &Site, desk: &Desk) {
    let Ports { smtp, imap_tls, .. } = site.ports;
    let without_authority = format!(
        "setup --address games@example.org --umpire ump@example.org --imap \
         localhost:{imap_tls} --smtp localhost:{smtp}"
    );
    let setup = format!(
        "{without_authority} --ca-file {}",
        site.path("ca.pem").display()
    );
    let typing = |arguments: &str, password: &str| {
        desk.file("typed", password);
        let typed = fs::File::open(desk.0.path().join("typed")).unwrap();
        printed_by(galloper(desk.0.path(), arguments).stdin(typed))
    };
    assert!(
        typing(&without_authority, "open-sesame").contains("certificate that cannot be trusted")
    );
    assert!(typing(&setup, "wrong-word").contains("refused the login"));
    assert!(!desk.0.path().join("galloper.toml").exists());
    assert!(typing(&setup, "open-sesame").contains("Mail works both ways"));
}

/// Starts a game, in which Bob's mailbox is full when his briefing is first sent.
fn start_game(site: &Site, desk: &Desk) {
    desk.file("s.toml", BROOK);
    desk.ok(
        "new g --scenario s.toml --seed test --player prussia=ann@example.org \
         --player france=bob@example.org",
    );
    fs::write(site.path("full"), "bob@example.org").unwrap();
    desk.refuses("tick", "Mailbox full");
    fs::remove_file(site.path("full")).unwrap();
    desk.ok("tick");
}

/// Has both players reply. Ann's reply lands in that folder, and Bob's in the inbox.
fn send_orders(site: &Site, turn: usize, folder: &str) {
    site.answer("ann", clients::CLIENTS[turn], "hus: walk 1\nready", folder);
    site.answer("bob", "iphone", "ready", INBOX);
}

fn assert_tick_plays(site: &Site, desk: &Desk, turn: usize) {
    desk.ok("tick");
    assert_eq!(desk.json("show g")["turn"], turn);
    assert_eq!(desk.unit("show g", "hus")["at"][1], 4 + turn);
    // A briefing, and in each turn an answer and a report.
    for user in ["ann", "bob"] {
        assert_eq!(site.mail_of(user).len(), 1 + 2 * turn, "{user}");
    }
}

/// Has a wrong password refused, and then changes to STARTTLS and a token.
fn change_login(site: &Site, desk: &Desk) {
    let password = "password_file = \"password\"";
    let config = desk.read("galloper.toml");
    desk.file(
        "galloper.toml",
        config.replace(password, "password_command = \"echo wrong-word\""),
    );
    let (code, printed) = desk.run("tick");
    assert_eq!(code, 1, "{printed}");
    assert!(printed.contains("refused the login"), "{printed}");
    assert!(!printed.contains("wrong-word"), "{printed}");

    let Ports {
        imap_tls,
        imap_starttls,
        ..
    } = site.ports;
    let tls = format!("port = {imap_tls}\nsecurity = \"tls\"");
    let starttls = format!("port = {imap_starttls}\nsecurity = \"starttls\"");
    assert!(config.contains(&tls), "{config}");
    let config = config.replace(&tls, &starttls);
    let reply_key = "token_command = \"echo a-token\"";
    desk.file("galloper.toml", config.replacen(password, reply_key, 1));
}

#[test]
fn a_game_is_played_through_real_servers_and_survives_their_failures() {
    if !have_servers() {
        return;
    }
    let site = Site::new();
    let desk = Desk(TempDir::new().unwrap());
    let mut dovecot = site.dovecot();
    let smtp = site.smtp();
    set_up_account(&site, &desk);
    start_game(&site, &desk);

    send_orders(&site, 1, ".Unwanted");
    assert_tick_plays(&site, &desk, 1);

    send_orders(&site, 2, INBOX);
    drop(smtp);
    desk.refuses("tick", "cannot talk to localhost");
    let _smtp = site.smtp();
    assert_tick_plays(&site, &desk, 2);

    send_orders(&site, 3, INBOX);
    drop(dovecot);
    desk.refuses("tick", "cannot talk to localhost");
    // The mailbox comes back with a new UIDVALIDITY, and its messages numbered afresh.
    shell(
        &site.path("mail/games"),
        "rm dovecot* $(ls -tr cur/* new/* 2>/dev/null | head -2)",
    );
    dovecot = site.dovecot();
    assert_tick_plays(&site, &desk, 3);

    send_orders(&site, 4, INBOX);
    change_login(&site, &desk);
    fs::remove_dir_all(desk.0.path().join("index")).unwrap();
    assert_tick_plays(&site, &desk, 4);

    drop(dovecot);
    // Dovecot allows a login in clear on loopback, so only its log shows that TLS was used.
    let log = fs::read_to_string(site.path("dovecot.log")).unwrap();
    let logins: Vec<&str> = log
        .lines()
        .filter(|line| line.contains("Login: user="))
        .collect();
    assert!(logins.len() > 4, "{log}");
    assert!(logins.iter().all(|line| line.contains(", TLS")), "{log}");
    assert_eq!(
        shell(&site.path("mail/games"), "find . -name '*:2,?*' | wc -l"),
        "0",
        "no flag was set"
    );
    assert_eq!(
        shell(desk.0.path(), "grep -rl open-sesame . | sort | xargs"),
        "./password ./typed"
    );
}
