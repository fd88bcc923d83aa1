//! An IMAP server and an SMTP server on loopback, which misbehave as a test tells them to.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Error, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::clients::Sent;

/// What the IMAP server does when it is asked for a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It gives NIL for the body.
    NilBody,
    /// It says OK, and gives nothing.
    BareOk,
    /// It says NO to the body.
    No,
    /// NO to its headers too.
    NoAtAll,
    HangsUp,
    Gibberish,
}

impl Fault {
    pub const ALL: [Self; 6] = [
        Self::NilBody,
        Self::BareOk,
        Self::No,
        Self::NoAtAll,
        Self::HangsUp,
        Self::Gibberish,
    ];
}

/// How the servers are to behave, and what they have seen: first for IMAP, then for SMTP.
#[derive(Default)]
pub struct Script {
    /// Each message of the inbox, by its UID less one.
    pub inbox: Vec<String>,
    /// By UID.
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
    /// The reply to MAIL, in place of taking the sender.
    pub sender_reply: Option<&'static str>,
    /// The reply to RCPT for each address that is not taken.
    pub recipient_replies: BTreeMap<&'static str, &'static str>,
    pub filter: Option<ContentFilter>,
    pub pause_after_data: Duration,
}

/// Refuses any mail that has these words in it.
#[derive(Clone, Copy)]
pub struct ContentFilter {
    pub words: &'static str,
    pub reply: &'static str,
}

/// The server's end of a connection that is spoken in lines.
pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self(BufReader::new(stream))
    }

    /// The next line, with its line break.
    pub fn read_line(&mut self) -> Result<String> {
        // Otherwise a client that writes in small pieces waits for each delayed ACK.
        #[cfg(target_os = "linux")]
        std::os::linux::net::TcpStreamExt::set_quickack(self.0.get_ref(), true)?;
        let mut line = String::new();
        if self.0.read_line(&mut line)? == 0 {
            return Err(Error::other("hung up"));
        }
        Ok(line)
    }

    pub fn say(&mut self, line: &str) -> Result<()> {
        self.0.get_mut().write_all(format!("{line}\r\n").as_bytes())
    }

    /// Answers SMTP's DATA command, and reads the mail that follows it.
    pub fn read_mail(&mut self) -> Result<String> {
        self.say("354 go on")?;
        let mut mail = String::new();
        loop {
            let line = self.read_line()?;
            if line == ".\r\n" {
                return Ok(mail);
            }
            mail += line.strip_prefix('.').unwrap_or(&line);
        }
    }
}

#[derive(Clone)]
pub struct Rogues {
    script: Arc<Mutex<Script>>,
    pub imap_port: u16,
    pub smtp_port: u16,
}

/// Speaks one protocol until the client hangs up.
type Protocol = fn(&Rogues, &mut Connection) -> Result<()>;

impl Rogues {
    pub fn start() -> Self {
        let imap = TcpListener::bind("127.0.0.1:0").unwrap();
        let smtp = TcpListener::bind("127.0.0.1:0").unwrap();
        let rogues = Self {
            script: Arc::default(),
            imap_port: imap.local_addr().unwrap().port(),
            smtp_port: smtp.local_addr().unwrap().port(),
        };
        rogues.listen(imap, Self::imap);
        rogues.listen(smtp, Self::smtp);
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
        if let Some(fault) = fault {
            script.faults.insert(uid, fault);
        }
        uid
    }

    /// A `galloper.toml` that uses these servers.
    pub fn settings(&self, timeout_seconds: u16) -> String {
        let server = |kind: &str, port: u16| {
            format!(
                "[mail.{kind}]\nhost = '127.0.0.1'\nport = {port}\nsecurity = 'none'\n\
                 timeout_seconds = {timeout_seconds}\n"
            )
        };
        let smtp = server("smtp", self.smtp_port);
        let imap = server("imap", self.imap_port);
        format!(
            "[mail]\naddress = 'games@example.org'\numpire = 'ump@example.org'\n\
             {smtp}{imap}password_command = 'echo sesame'\n"
        )
    }

    /// Serves each connection on a thread of its own.
    fn listen(&self, listener: TcpListener, protocol: Protocol) {
        let rogues = self.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let rogues = rogues.clone();
                std::thread::spawn(move || {
                    stream.set_nodelay(true)?;
                    protocol(&rogues, &mut Connection::new(stream))
                });
            }
        });
    }

    fn imap(&self, client: &mut Connection) -> Result<()> {
        client.say("* OK ready")?;
        let mut folder = Folder::Empty;
        loop {
            let line = client.read_line()?;
            let (tag, command) = line.trim_end().split_once(' ').unwrap();
            let stalls_at = self.script().stalls_at;
            if stalls_at.is_some_and(|word| command.contains(word)) {
                return stall(client);
            }
            let outcome = answer_imap(&mut self.script(), &mut folder, command, client)?;
            client.say(&format!("{tag} {outcome}"))?;
        }
    }

    fn smtp(&self, client: &mut Connection) -> Result<()> {
        client.say("220 ready")?;
        loop {
            let line = client.read_line()?;
            let reply = match &line[..4] {
                "EHLO" => "250-hello\r\n250 AUTH PLAIN",
                "AUTH" => "235 welcome",
                "MAIL" => {
                    let mut script = self.script();
                    script.offers += 1;
                    script.sender_reply.unwrap_or("250 ok")
                }
                "RCPT" => {
                    let address = line.split(['<', '>']).nth(1).unwrap();
                    let refusal = self.script().recipient_replies.get(address).copied();
                    refusal.unwrap_or("250 ok")
                }
                "DATA" => self.deliver(&client.read_mail()?),
                _ => "250 ok",
            };
            client.say(reply)?;
        }
    }

    /// Like some real relays, it gives each mail a Message-ID of its own.
    fn deliver(&self, mail: &str) -> &'static str {
        let mut script = self.script();
        let new_id = format!("Message-ID: <{}@relay.example>\r\nX-Was: <", script.offers);
        let mail = mail.replacen("Message-ID: <", &new_id, 1);
        let sent = Sent::parse(mail.clone().into());
        if let Some(filter) = script.filter
            && sent.text.contains(filter.words)
        {
            return filter.reply;
        }
        if sent.to == "games@example.org" {
            let returned = mail
                .replace(sent.id.as_str(), "x@relay.example")
                .replace("X-Was: <galloper", "X-Was: <");
            script.inbox.push(returned);
        }
        script.delivered.push(sent);
        let pause = script.pause_after_data;
        drop(script);
        std::thread::sleep(pause);
        "250 taken"
    }
}

/// The end of an IMAP command that has gone well.
const DONE: &str = "OK done";
const UNREADABLE: &str = "NO [UNAVAILABLE] cannot read it";

/// The folder that an IMAP client has open. Only the inbox has messages.
#[derive(Clone, Copy)]
enum Folder {
    Inbox,
    Empty,
}

impl Folder {
    fn message_count(self, script: &Script) -> usize {
        match self {
            Self::Inbox => script.inbox.len(),
            Self::Empty => 0,
        }
    }
}

/// Keeps the client waiting until it hangs up.
fn stall(client: &mut Connection) -> Result<()> {
    loop {
        client.say("* OK Still here")?;
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Sends the untagged lines that answer a command, and returns the words of the tagged one.
fn answer_imap(
    script: &mut Script,
    folder: &mut Folder,
    command: &str,
    client: &mut Connection,
) -> Result<&'static str> {
    let count = folder.message_count(script);
    let words: Vec<&str> = command.split(' ').collect();
    match words[..] {
        ["LOGIN", ..] => return Ok(script.login_refusal.unwrap_or(DONE)),
        ["LIST", ..] => client.say("* LIST () \"/\" INBOX\r\n* LIST (\\Junk) \"/\" Junk")?,
        ["EXAMINE", "\"Junk\""] if script.junk_is_shut => {
            return Ok("NO [SERVERBUG] Internal error");
        }
        ["EXAMINE", name] => {
            *folder = if name.contains("INBOX") {
                Folder::Inbox
            } else {
                Folder::Empty
            };
            if script.warns_on_examine {
                client.say("* NO [ALERT] Mailbox is at 95% of quota")?;
            }
            client.say(&format!("* {} EXISTS", folder.message_count(script)))?;
            client.say("* OK [UIDVALIDITY 7] valid")?;
        }
        ["UID", "SEARCH", ..] if script.refuses_search || count == 0 => {
            return Ok("NO nothing to search");
        }
        ["UID", "SEARCH", _, set, ..] => {
            let uids: String = uids_in(set, count)
                .iter()
                .map(|uid| format!(" {uid}"))
                .collect();
            client.say(&format!("* SEARCH{uids}"))?;
        }
        ["UID", "FETCH", set, ..] => return fetch(script, &uids_in(set, count), command, client),
        _ => {}
    }
    Ok(DONE)
}

/// `n:*` takes in the last message even when its UID is below n.
fn uids_in(set: &str, count: usize) -> Vec<usize> {
    match set.strip_suffix(":*") {
        Some(first) => {
            let first: usize = first.parse().unwrap();
            let first = first.min(count).max(1);
            (first..=count).collect()
        }
        None => set.split(',').map(|uid| uid.parse().unwrap()).collect(),
    }
}

fn fetch(
    script: &mut Script,
    uids: &[usize],
    command: &str,
    client: &mut Connection,
) -> Result<&'static str> {
    for &uid in uids {
        let message = &script.inbox[uid - 1];
        let fault = script.faults.get(&uid).copied();
        if !command.contains("BODY") {
            client.say(&format!("* {uid} FETCH (UID {uid})"))?;
            continue;
        }
        if command.contains("[HEADER]") && fault != Some(Fault::NoAtAll) {
            let text = message.replace('\r', "");
            let headers = text.split("\n\n").next().unwrap();
            client.say(&fetch_response(uid, message, "HEADER", headers))?;
            continue;
        }
        match fault {
            Some(Fault::NilBody) => client.say(&format!("* {uid} FETCH (UID {uid} BODY[] NIL)"))?,
            Some(Fault::BareOk) => {}
            Some(Fault::No | Fault::NoAtAll) => return Ok(UNREADABLE),
            Some(Fault::HangsUp) => return Err(Error::other("hung up")),
            Some(Fault::Gibberish) => {
                client.say(&format!("* {uid} FETCH (BODY[] ]]) {message:.40}"))?
            }
            None => {
                script.downloaded.push(uid);
                client.say(&fetch_response(uid, message, "", message))?;
            }
        }
    }
    Ok(DONE)
}

/// Gives `text` as that section of the message.
fn fetch_response(uid: usize, message: &str, section: &str, text: &str) -> String {
    let size = message.len();
    let length = text.len();
    format!(
        "* {uid} FETCH (UID {uid} RFC822.SIZE {size} BODY[{section}] \
         {{{length}}}\r\n{text})"
    )
}
