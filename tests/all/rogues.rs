//! An IMAP server and an SMTP server on loopback, which misbehave as they are told to.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::clients::Sent;

/// What the IMAP server does when it is asked for a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    NilBody,
    BareOk,
    No,
    /// NO to its headers too.
    NoAtAll,
    HangsUp,
    Gibberish,
}

#[derive(Default)]
pub struct Script {
    /// Each message of the inbox, by its UID less one.
    pub inbox: Vec<String>,
    pub faults: BTreeMap<usize, Fault>,
    /// The UIDs of the messages that have been given whole.
    pub downloaded: Vec<usize>,
    pub junk_is_shut: bool,
    pub refuses_search: bool,
    pub warns_on_examine: bool,
    /// It answers a command with this word in it by saying "Still here" for ever.
    pub stalls_at: Option<&'static str>,
    pub login_refusal: Option<&'static str>,

    pub delivered: Vec<Sent>,
    /// How many mails have been offered, taken or not.
    pub offers: usize,
    pub sender_reply: Option<&'static str>,
    /// The reply to RCPT for each address that is not taken.
    pub recipient_replies: BTreeMap<&'static str, &'static str>,
    /// The reply to any mail with these words in it.
    pub filter: Option<(&'static str, &'static str)>,
    pub pause_after_data: Duration,
}

#[derive(Clone)]
pub struct Rogues {
    script: Arc<Mutex<Script>>,
    pub imap_port: u16,
    pub smtp_port: u16,
}

type Converse =
    fn(&Rogues, &mut dyn FnMut() -> Result<String>, &dyn Fn(&str) -> Result<()>) -> Result<()>;

impl Rogues {
    pub fn start() -> Self {
        let [imap, smtp] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [imap_port, smtp_port] =
            [&imap, &smtp].map(|listener| listener.local_addr().unwrap().port());
        let rogues = Self {
            script: Arc::default(),
            imap_port,
            smtp_port,
        };
        for (listener, converse) in [(imap, Self::imap as Converse), (smtp, Self::smtp)] {
            let rogues = rogues.clone();
            std::thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    let rogues = rogues.clone();
                    std::thread::spawn(move || rogues.serve(&stream, converse));
                }
            });
        }
        rogues
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }

    /// Puts a message in the inbox, and returns its UID.
    pub fn post(&self, message: impl Into<String>, fault: Option<Fault>) -> usize {
        let mut script = self.script();
        script.inbox.push(message.into());
        let uid = script.inbox.len();
        script.faults.extend(fault.map(|fault| (uid, fault)));
        uid
    }

    pub fn settings(&self, timeout_seconds: u16) -> String {
        let server = |kind: &str, port: u16| {
            format!(
                "[mail.{kind}]\nhost = '127.0.0.1'\nport = {port}\nsecurity = 'none'\ntimeout_seconds = {timeout_seconds}\n"
            )
        };
        let [smtp, imap] = [
            server("smtp", self.smtp_port),
            server("imap", self.imap_port),
        ];
        format!(
            "[mail]\naddress = 'games@example.org'\numpire = 'ump@example.org'\n{smtp}{imap}password_command = 'echo sesame'\n"
        )
    }

    fn serve(&self, stream: &TcpStream, converse: Converse) -> Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        let mut hear = || {
            let mut line = String::new();
            if reader.read_line(&mut line)? == 0 {
                Err(std::io::Error::other("hung up"))
            } else {
                Ok(line)
            }
        };
        converse(self, &mut hear, &|line| {
            { stream }.write_all(format!("{line}\r\n").as_bytes())
        })
    }

    fn imap(
        &self,
        hear: &mut dyn FnMut() -> Result<String>,
        say: &dyn Fn(&str) -> Result<()>,
    ) -> Result<()> {
        say("* OK ready")?;
        let mut is_inbox = false;
        loop {
            let line = hear()?;
            let (tag, command) = line.trim_end().split_once(' ').unwrap();
            let stalls = self
                .script()
                .stalls_at
                .is_some_and(|word| command.contains(word));
            if stalls {
                loop {
                    say("* OK Still here")?;
                    std::thread::sleep(Duration::from_millis(100));
                }
            }
            let mut script = self.script();
            let count = if is_inbox { script.inbox.len() } else { 0 };
            let outcome = match command.split(' ').collect::<Vec<_>>()[..] {
                ["LOGIN", ..] => script.login_refusal.unwrap_or("OK"),
                ["LIST", ..] => {
                    say("* LIST () \"/\" INBOX\r\n* LIST (\\Junk) \"/\" Junk").map(|()| "OK")?
                }
                ["EXAMINE", "\"Junk\""] if script.junk_is_shut => "NO [SERVERBUG] Internal error",
                ["EXAMINE", folder] => {
                    is_inbox = folder.contains("INBOX");
                    if script.warns_on_examine {
                        say("* NO [ALERT] Mailbox is at 95% of quota")?;
                    }
                    say(&format!(
                        "* {} EXISTS",
                        if is_inbox { script.inbox.len() } else { 0 }
                    ))?;
                    say("* OK [UIDVALIDITY 7] valid").map(|()| "OK")?
                }
                ["UID", "SEARCH", ..] if script.refuses_search || count == 0 => {
                    "NO nothing to search"
                }
                ["UID", "SEARCH", _, set, ..] => {
                    let uids: String = uids_in(set, count)
                        .iter()
                        .map(|uid| format!(" {uid}"))
                        .collect();
                    say(&format!("* SEARCH{uids}")).map(|()| "OK")?
                }
                ["UID", "FETCH", set, ..] => {
                    fetch(&mut script, &uids_in(set, count), command, say)?
                }
                _ => "OK",
            };
            say(&format!(
                "{tag} {outcome}{}",
                if outcome == "OK" { " done" } else { "" }
            ))?;
        }
    }

    fn smtp(
        &self,
        hear: &mut dyn FnMut() -> Result<String>,
        say: &dyn Fn(&str) -> Result<()>,
    ) -> Result<()> {
        say("220 ready")?;
        loop {
            let line = hear()?;
            let reply = match &line[..4] {
                "EHLO" => "250-hello\r\n250 AUTH PLAIN",
                "AUTH" => "235 welcome",
                "MAIL" => {
                    let mut script = self.script();
                    script.offers += 1;
                    script.sender_reply.unwrap_or("250 ok")
                }
                "RCPT" => self
                    .script()
                    .recipient_replies
                    .get(line.split(['<', '>']).nth(1).unwrap())
                    .copied()
                    .unwrap_or("250 ok"),
                "DATA" => {
                    say("354 go on")?;
                    let mut mail = String::new();
                    while let Some(line) = Some(hear()?).filter(|line| line != ".\r\n") {
                        mail += line.strip_prefix('.').unwrap_or(&line);
                    }
                    self.take(mail)
                }
                _ => "250 ok",
            };
            say(reply)?;
        }
    }

    /// Like some real relays, it gives each mail a Message-ID of its own.
    fn take(&self, mail: String) -> &'static str {
        let mut script = self.script();
        let mail = mail.replacen(
            "Message-ID: <",
            &format!("Message-ID: <{}@relay.example>\r\nX-Was: <", script.offers),
            1,
        );
        let sent = Sent::parse(mail.clone().into());
        if let Some((_, reply)) = script.filter.filter(|(words, _)| sent.text.contains(words)) {
            return reply;
        }
        if sent.to == "games@example.org" {
            script.inbox.push(
                mail.replace(sent.id.as_str(), "x@relay.example")
                    .replace("X-Was: <galloper", "X-Was: <"),
            );
        }
        script.delivered.push(sent);
        let pause = script.pause_after_data;
        drop(script);
        std::thread::sleep(pause);
        "250 taken"
    }
}

/// `n:*` takes in the last message even when its UID is below n.
fn uids_in(set: &str, count: usize) -> Vec<usize> {
    match set.strip_suffix(":*") {
        Some(first) => (first.parse::<usize>().unwrap().min(count).max(1)..=count).collect(),
        None => set.split(',').map(|uid| uid.parse().unwrap()).collect(),
    }
}

fn fetch(
    script: &mut Script,
    uids: &[usize],
    command: &str,
    say: &dyn Fn(&str) -> Result<()>,
) -> Result<&'static str> {
    for &uid in uids {
        let (message, fault) = (
            script.inbox[uid - 1].clone(),
            script.faults.get(&uid).copied(),
        );
        let give = |section: &str, text: &str| {
            let size = message.len();
            say(&format!(
                "* {uid} FETCH (UID {uid} RFC822.SIZE {size} BODY[{section}] {{{}}}\r\n{text})",
                text.len()
            ))
        };
        match fault {
            _ if !command.contains("BODY") => say(&format!("* {uid} FETCH (UID {uid})"))?,
            Some(Fault::NoAtAll) => return Ok("NO [UNAVAILABLE] cannot read it"),
            _ if command.contains("[HEADER]") => give(
                "HEADER",
                message.replace('\r', "").split("\n\n").next().unwrap(),
            )?,
            Some(Fault::NilBody) => say(&format!("* {uid} FETCH (UID {uid} BODY[] NIL)"))?,
            Some(Fault::BareOk) => {}
            Some(Fault::No) => return Ok("NO [UNAVAILABLE] cannot read it"),
            Some(Fault::HangsUp) => return Err(std::io::Error::other("hung up")),
            Some(Fault::Gibberish) => say(&format!("* {uid} FETCH (BODY[] ]]) {message:.40}"))?,
            None => {
                script.downloaded.push(uid);
                give("", &message)?;
            }
        }
    }
    Ok("OK")
}
