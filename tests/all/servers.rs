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

/// A server that stops when it is dropped.
struct Running(Child);

impl Running {
    fn start(command: &mut Command, port: u16) -> Self {
        let running = Self(command.stderr(Stdio::null()).spawn().unwrap());
        let is_up = (0..300).any(|_| {
            TcpStream::connect(("127.0.0.1", port))
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
                .is_ok()
        });
        assert!(is_up, "{command:?} did not start");
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = Command::new("sh")
            .args(["-c", &format!("kill {}", self.0.id())])
            .status()
            .and_then(|_| self.0.wait());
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

struct Site {
    folder: TempDir,
    /// SMTP, IMAP with TLS, IMAP with STARTTLS, and LMTP.
    ports: [u16; 4],
}

impl Site {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let ports = [(); 4]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|listener| listener.local_addr().unwrap().port());
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        let leaf = "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key";
        shell(
            folder.path(),
            &format!(
                "openssl req -x509 {key} -subj /CN=Test -keyout ca.key -out ca.pem
            openssl req -x509 {key} -subj /CN=localhost {leaf} -keyout server.key -out server.pem
            mkdir -m 777 mail"
            ),
        );
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        let account = shell(folder.path(), "[ $(id -u) = 0 ] && echo nobody || id -un");
        let config = (include_str!("../fixtures/dovecot.conf")
            .replace("FOLDER", &folder.path().to_string_lossy()))
        .replace("GROUP", &shell(folder.path(), &format!("id -gn {account}")))
        .replace("ACCOUNT", &account)
        .replace("STARTTLS_PORT", &ports[2].to_string())
        .replace("TLS_PORT", &ports[1].to_string())
        .replace("LMTP_PORT", &ports[3].to_string());
        fs::write(folder.path().join("dovecot.conf"), config).unwrap();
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
            self.ports[3],
        )
    }

    fn smtp(&self) -> Running {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/smtp_server.py");
        Running::start(
            Command::new(PYTHON)
                .arg(script)
                .arg(self.folder.path())
                .args([0, 3].map(|n| self.ports[n].to_string())),
            self.ports[0],
        )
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
        fs::rename(
            self.path("reply"),
            self.path(&format!(
                "mail/games/{folder}/new/{}",
                galloper::dice::Digest::of(reply)
            )),
        )
        .unwrap();
    }
}

fn have_servers() -> bool {
    if !Path::new(DOVECOT).exists()
        || !Command::new(PYTHON)
            .args(["-c", "import aiosmtpd"])
            .output()
            .is_ok_and(|output| output.status.success())
    {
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
        return false;
    }
    true
}

#[test]
fn setup_trusts_the_systems_authorities_and_a_self_signed_certificate_that_it_is_given() {
    if !have_servers() {
        return;
    }
    let (site, desk) = (Site::new(), Desk(TempDir::new().unwrap()));
    let setup = |option: &str, system: &str| {
        let command = format!(
            "setup --address games@example.org --imap localhost:{} --smtp localhost:{} --password-env WORD {option}",
            site.ports[1], site.ports[0]
        );
        let mut command = galloper(desk.0.path(), &command);
        let output = command
            .env("WORD", "open-sesame")
            .env("SSL_CERT_FILE", site.path(system))
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let servers = (site.dovecot(), site.smtp());
    assert!(setup("", "ca.pem").contains("Mail works both ways"));
    drop(servers);

    // As a server's own installer makes one: an authority, with the machine's name and no other.
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    shell(
        site.folder.path(),
        &format!("openssl req -x509 {key} -subj /CN=box -keyout server.key -out server.pem"),
    );
    let _servers = (site.dovecot(), site.smtp());
    let given = |name: &str| {
        setup(
            &format!("--ca-file {}", site.path(name).display()),
            "ca.pem",
        )
    };
    assert!(given("ca.pem").contains("certificate that cannot be trusted"));
    assert!(given("server.pem").contains("Mail works both ways"));

    // SMTP checks a certificate by itself, and does so before it signs in.
    let config = desk.read("galloper.toml");
    desk.file(
        "galloper.toml",
        config
            .split("[mail.imap]")
            .next()
            .unwrap()
            .replace("server.pem", "ca.pem"),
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
    let (site, desk) = (Site::new(), Desk(TempDir::new().unwrap()));
    let (_servers, served) = ((site.dovecot(), site.smtp()), Served::new(desk.0.path()));
    let [smtp, imap] = [0, 2].map(|server| format!("localhost:{}", site.ports[server]));
    let account = [
        ("address", "games@example.org"),
        ("password", "open-sesame"),
        ("imap", &imap),
        ("smtp", &smtp),
    ];
    let [authority, key] =
        ["ca.pem", "server.key"].map(|name| fs::read_to_string(site.path(name)).unwrap());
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
    assert!(
        served
            .done(
                "mail",
                &[&account[..], &[starttls, ("certificate", &typed)]].concat()
            )
            .contains("works both ways")
    );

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

#[test]
fn a_game_is_played_through_real_servers_and_survives_their_failures() {
    if !have_servers() {
        return;
    }
    let (site, desk) = (Site::new(), Desk(TempDir::new().unwrap()));
    let (mut dovecot, smtp) = (site.dovecot(), site.smtp());
    let [smtp_port, tls_port, starttls_port, _] = site.ports;
    let servers = format!(
        "setup --address games@example.org --umpire ump@example.org --imap localhost:{tls_port} --smtp localhost:{smtp_port}"
    );
    let setup = format!("{servers} --ca-file {}", site.path("ca.pem").display());
    let typing = |arguments: &str, password: &str| {
        desk.file("typed", password);
        let output = galloper(desk.0.path(), arguments)
            .stdin(fs::File::open(desk.0.path().join("typed")).unwrap())
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(typing(&servers, "open-sesame").contains("certificate that cannot be trusted"));
    assert!(
        typing(&setup, "wrong-word").contains("refused the login")
            && !desk.0.path().join("galloper.toml").exists()
    );
    assert!(typing(&setup, "open-sesame").contains("Mail works both ways"));

    desk.file("s.toml", BROOK);
    desk.ok("new g --scenario s.toml --seed test --player prussia=ann@example.org --player france=bob@example.org");
    fs::write(site.path("full"), "bob@example.org").unwrap();
    desk.refuses("tick", "Mailbox full");
    fs::remove_file(site.path("full")).unwrap();
    desk.ok("tick");
    let play = |turn: u32, folder: &str| {
        site.answer(
            "ann",
            clients::CLIENTS[turn as usize],
            "hus: walk 1\nready",
            folder,
        );
        site.answer("bob", "iphone", "ready", "");
    };
    let assert_played = |turn: u32| {
        desk.ok("tick");
        assert_eq!(
            (
                desk.json("show g")["turn"].clone(),
                desk.unit("show g", "hus")["at"][1].clone()
            ),
            (turn.into(), (4 + turn).into())
        );
        assert_eq!(
            [site.mail_of("ann").len(), site.mail_of("bob").len()],
            [1 + 2 * turn as usize; 2]
        );
    };
    play(1, ".Unwanted");
    assert_played(1);

    play(2, "");
    drop(smtp);
    desk.refuses("tick", "cannot talk to localhost");
    let _smtp = site.smtp();
    assert_played(2);

    play(3, "");
    drop(dovecot);
    desk.refuses("tick", "cannot talk to localhost");
    // The mailbox comes back with a new UIDVALIDITY, and its messages numbered afresh.
    shell(
        &site.path("mail/games"),
        "rm dovecot* $(ls -tr cur/* new/* 2>/dev/null | head -2)",
    );
    dovecot = site.dovecot();
    assert_played(3);

    play(4, "");
    let config = desk.read("galloper.toml");
    desk.file(
        "galloper.toml",
        config.replace(
            "password_file = \"password\"",
            "password_command = \"echo wrong-word\"",
        ),
    );
    let (code, printed) = desk.run("tick");
    assert!(
        code == 1 && printed.contains("refused the login") && !printed.contains("wrong-word"),
        "{printed}"
    );
    let config = config.replace(
        &format!("port = {tls_port}\nsecurity = \"tls\""),
        &format!("port = {starttls_port}\nsecurity = \"starttls\""),
    );
    desk.file(
        "galloper.toml",
        config.replacen(
            "password_file = \"password\"",
            "token_command = \"echo a-token\"",
            1,
        ),
    );
    fs::remove_dir_all(desk.0.path().join("index")).unwrap();
    assert_played(4);

    drop(dovecot);
    // Dovecot allows a login in clear on loopback, so only its log shows that TLS was used.
    let log = fs::read_to_string(site.path("dovecot.log")).unwrap();
    let logins: Vec<&str> = log
        .lines()
        .filter(|line| line.contains("Login: user="))
        .collect();
    assert!(
        logins.len() > 4 && logins.iter().all(|line| line.contains(", TLS")),
        "{log}"
    );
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
