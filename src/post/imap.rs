//! Fetches new mail over IMAP, and changes nothing in the mailbox.

use std::io::{Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;

use jiff::Timestamp;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use serde::{Deserialize, Serialize};

use super::config::{Security, Server};
use super::folders::{Arrival, MAX_MEGABYTES};
use super::password::Login;
use super::sender::TIMEOUT;
use crate::error::{Error, Result};

/// How far a folder has been read. UIDs mean nothing once its UIDVALIDITY changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    validity: u32,
    uid: u32,
}

trait Line: Read + Write {}
impl<T: Read + Write> Line for T {}

pub struct Mailbox<'a> {
    server: &'a Server,
    session: imap::Session<Box<dyn Line>>,
}

impl imap::Authenticator for Login {
    type Response = String;

    /// A challenge with anything in it is an error report, which XOAUTH2 answers with nothing.
    fn process(&self, challenge: &[u8]) -> String {
        if challenge.is_empty() {
            format!("user={}\x01auth=Bearer {}\x01\x01", self.user, self.secret)
        } else {
            String::new()
        }
    }
}

impl<'a> Mailbox<'a> {
    pub fn open(server: &'a Server, address: &str) -> Result<Self> {
        let no_password = || {
            Error::new(
                "[mail.imap] gives no password",
                "Add password_file, password_env, password_command or token_command.",
            )
        };
        let login = server.login(address)?.ok_or_else(no_password)?;
        let client = connect(server).map_err(|error| server.trouble(Some(&login), false, error))?;
        let session = if login.is_token {
            client.authenticate("XOAUTH2", &login)
        } else {
            client.login(&login.user, &login.secret)
        };
        let session = session.map_err(|(error, _)| {
            server.trouble(Some(&login), matches!(error, imap::Error::No(_) | imap::Error::Bad(_)), error)
        })?;
        Ok(Self { server, session })
    }

    /// The inbox, and any junk folder.
    pub fn folders(&mut self) -> Result<Vec<String>> {
        let listed = self.session.list(Some(""), Some("*")).map_err(|error| self.server.trouble(None, false, error))?;
        let is_junk = |folder: &&imap::types::Name| {
            let has = |wanted: &str| folder.attributes().iter().any(|attribute| format!("{attribute:?}") == wanted);
            let leaf =
                folder.name().rsplit(folder.delimiter().unwrap_or("/")).next().unwrap_or_default().to_lowercase();
            !has("NoSelect")
                && (has("Junk") || ["junk", "spam", "junk e-mail", "junk email", "bulk mail"].contains(&leaf.as_str()))
        };
        Ok(["INBOX"]
            .into_iter()
            .chain(listed.iter().filter(is_junk).map(|folder| folder.name()))
            .map(str::to_owned)
            .collect())
    }

    /// Gives `keep` each message after `cursor` that came since about `since`, and only then moves the cursor past it.
    pub fn fetch(
        &mut self,
        folder: &str,
        cursor: &mut Cursor,
        since: Timestamp,
        keep: &mut dyn FnMut(Arrival) -> Result<()>,
    ) -> Result<()> {
        let trouble = |error| self.server.trouble(None, false, error);
        let validity = self.session.examine(folder).map_err(trouble)?.uid_validity.unwrap_or(0);
        if validity != cursor.validity || validity == 0 {
            *cursor = Cursor { validity, uid: 0 };
        }
        // SINCE is a date in the server's own zone, so it is given two days' grace.
        let since = since.saturating_sub(jiff::SignedDuration::from_hours(48)).unwrap_or(since).strftime("%d-%b-%Y");
        let found = self
            .session
            .uid_search(format!("UID {}:* SINCE {since}", cursor.uid.saturating_add(1)))
            .map_err(trouble)?;
        // `n:*` takes in the last message even when its UID is below n.
        let mut uids: Vec<u32> = found.into_iter().filter(|&uid| uid > cursor.uid).collect();
        uids.sort_unstable();
        for batch in uids.chunks(200) {
            let set = batch.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            let sizes = self.session.uid_fetch(set, "(UID RFC822.SIZE)").map_err(trouble)?;
            for &uid in batch {
                let is_cut = sizes.iter().any(|fetched| {
                    fetched.uid == Some(uid) && u64::from(fetched.size.unwrap_or(0)) > MAX_MEGABYTES << 20
                });
                let query =
                    if is_cut { "(UID INTERNALDATE BODY.PEEK[HEADER])" } else { "(UID INTERNALDATE BODY.PEEK[])" };
                for fetched in self.session.uid_fetch(uid.to_string(), query).map_err(trouble)?.iter() {
                    if let Some(raw) = fetched.body().or(fetched.header()) {
                        let time =
                            fetched.internal_date().and_then(|date| Timestamp::from_second(date.timestamp()).ok());
                        keep(Arrival { raw: raw.to_vec(), time, is_cut })?;
                    }
                }
                cursor.uid = uid;
            }
        }
        Ok(())
    }
}

impl Drop for Mailbox<'_> {
    fn drop(&mut self) {
        let _ = self.session.logout();
    }
}

fn connect(server: &Server) -> Result<imap::Client<Box<dyn Line>>, Box<dyn std::error::Error>> {
    let mut attempt = Err(std::io::ErrorKind::NotFound.into());
    for address in (server.host.as_str(), server.port).to_socket_addrs()? {
        attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
    }
    let mut socket = attempt?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.set_write_timeout(Some(TIMEOUT))?;
    socket.set_nodelay(true)?;
    if server.security == Security::Starttls {
        // The crate cannot upgrade a stream of ours, so this one exchange is by hand, a byte at a time.
        line_from(&mut socket)?;
        socket.write_all(b"s STARTTLS\r\n")?;
        if !line_from(&mut socket)?.starts_with(b"s OK") {
            return Err("it does not offer STARTTLS".into());
        }
    }
    let line: Box<dyn Line> = if server.security == Security::None {
        Box::new(socket)
    } else {
        let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() };
        for certificate in server
            .ca_file
            .iter()
            .map(CertificateDer::pem_file_iter)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
        {
            roots.add(certificate?)?;
        }
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it is what lettre is built with here")]
        let provider = rustls::crypto::ring::default_provider();
        let config = rustls::ClientConfig::builder_with_provider(Arc::new(provider));
        let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth();
        let connection = rustls::ClientConnection::new(Arc::new(config), ServerName::try_from(server.host.clone())?)?;
        Box::new(rustls::StreamOwned::new(connection, socket))
    };
    let mut client = imap::Client::new(line);
    if server.security != Security::Starttls {
        client.read_greeting()?;
    }
    Ok(client)
}

fn line_from(socket: &mut TcpStream) -> std::io::Result<Vec<u8>> {
    let mut line = Vec::new();
    std::io::BufRead::read_until(&mut std::io::BufReader::with_capacity(1, socket.take(4096)), b'\n', &mut line)?;
    Ok(line)
}
