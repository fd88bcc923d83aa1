//! Logs in to an IMAP server, and runs raw commands on that one connection.
//!
//! The library's own `uid_fetch` and `uid_search` take a NO for an empty answer, and its `examine`
//! takes a warning for a refusal. So commands are sent here, and every response is looked at.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_imap::error::Error as LibraryError;
use async_imap::imap_proto::{Response, Status};
use async_imap::{Client, Session};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::email::config::{MailServer, Security};
use crate::email::connection::{CertificateVerifier, GOODBYE_TIMEOUT, Login, TimedRuntime, errors};
use crate::error::{Error, Result};

/// The most characters of a server's reply that go into an error.
const MAX_REPLY: usize = 300;
const HUNG_UP: &str = "it hung up";

/// A socket, with or without TLS.
trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for T {}

type ImapSession = Session<Box<dyn Stream>>;

/// Why a command failed.
pub enum ImapError {
    /// The server said no, and can be asked something else.
    Refused(String),
    /// The connection is of no more use.
    Broken(String),
}

pub struct ImapConnection {
    session: ImapSession,
    runtime: TimedRuntime,
}

impl ImapConnection {
    pub fn open(server: &MailServer, login: &Login) -> Result<Self> {
        let runtime = TimedRuntime::new(server)?;
        let session = match runtime.wait(sign_in(server, login)) {
            Ok(signed_in) => signed_in?,
            Err(timed_out) => return Err(errors::unreachable(server, timed_out)),
        };
        Ok(Self { session, runtime })
    }

    pub fn timeout(&self) -> Duration {
        self.runtime.timeout
    }

    /// Gives `on_response` all that the server says before it has finished with the command.
    pub fn run(
        &mut self,
        command: &str,
        limit: Duration,
        on_response: &mut dyn FnMut(&Response),
    ) -> Result<(), ImapError> {
        let work = exchange(&mut self.session, command, on_response);
        match self.runtime.wait_up_to(limit, work) {
            Ok(outcome) => outcome,
            Err(timed_out) => Err(ImapError::Broken(timed_out.to_string())),
        }
    }

    pub fn close(mut self) {
        let _ = self.run("LOGOUT", GOODBYE_TIMEOUT, &mut |_| {});
    }
}

async fn exchange(
    session: &mut ImapSession,
    command: &str,
    on_response: &mut dyn FnMut(&Response),
) -> Result<(), ImapError> {
    let command_tag = session
        .run_command(command)
        .await
        .map_err(|error| ImapError::Broken(error.to_string()))?;
    loop {
        let response = match session.read_response().await {
            Ok(Some(response)) => response,
            Ok(None) => return Err(ImapError::Broken(HUNG_UP.to_owned())),
            Err(error) => return Err(ImapError::Broken(describe_safely(&error))),
        };
        if let Response::Done {
            tag,
            status,
            outcome,
        } = response.parsed()
            && *tag == command_tag
        {
            if *status == Status::Ok {
                return Ok(());
            }
            let reply = outcome.information.as_deref().unwrap_or("no");
            return Err(ImapError::Refused(format!("{reply:.MAX_REPLY$}")));
        }
        on_response(response.parsed());
    }
}

/// The library's error for a response that it cannot parse quotes that response, which may be
/// somebody's mail.
fn describe_safely(error: &std::io::Error) -> String {
    if error.kind() == std::io::ErrorKind::Other {
        "it did not answer as an IMAP server should".to_owned()
    } else {
        error.to_string()
    }
}

async fn sign_in(server: &MailServer, login: &Login) -> Result<ImapSession> {
    let client = connect(server).await?;
    let session = if login.is_token {
        client.authenticate("XOAUTH2", Xoauth2(login)).await
    } else {
        client.login(&login.user, &login.secret).await
    };
    session.map_err(|(error, _)| login_error(server, login, error))
}

async fn connect(server: &MailServer) -> Result<Client<Box<dyn Stream>>> {
    let socket = TcpStream::connect((server.host.as_str(), server.port))
        .await
        .map_err(|error| errors::unreachable(server, error))?;
    let _ = socket.set_nodelay(true);
    let plain: Box<dyn Stream> = Box::new(socket);
    match server.security {
        Security::None => read_greeting(server, plain).await,
        Security::Tls => {
            let encrypted = start_tls(server, plain).await?;
            read_greeting(server, encrypted).await
        }
        Security::Starttls => {
            let mut client = read_greeting(server, plain).await?;
            client
                .run_command_and_check_ok("STARTTLS", None)
                .await
                .map_err(|_| errors::unexpected_answer(server, "it does not offer STARTTLS"))?;
            let encrypted = start_tls(server, client.into_inner()).await?;
            Ok(Client::new(encrypted))
        }
    }
}

async fn start_tls(server: &MailServer, stream: Box<dyn Stream>) -> Result<Box<dyn Stream>> {
    let verifier = CertificateVerifier::new(server)?;
    let host = verifier.host.clone();
    let connector = TlsConnector::from(Arc::new(verifier.into_config()?));
    let encrypted = connector
        .connect(host, stream)
        .await
        .map_err(|error| errors::handshake_failed(server, &error))?;
    Ok(Box::new(encrypted))
}

async fn read_greeting(
    server: &MailServer,
    stream: Box<dyn Stream>,
) -> Result<Client<Box<dyn Stream>>> {
    let mut client = Client::new(stream);
    let greeting = match client.read_response().await {
        Ok(Some(greeting)) => greeting,
        Ok(None) => return Err(errors::unexpected_answer(server, HUNG_UP)),
        Err(error) => return Err(errors::unexpected_answer(server, describe_safely(&error))),
    };
    if let Response::Data {
        status: Status::Bye,
        outcome,
    } = greeting.parsed()
    {
        let why = outcome.information.as_deref().unwrap_or(HUNG_UP);
        return Err(errors::unreachable(server, why));
    }
    Ok(client)
}

struct Xoauth2<'a>(&'a Login);

impl async_imap::Authenticator for Xoauth2<'_> {
    type Response = String;

    /// A challenge with anything in it is an error report, which XOAUTH2 answers with nothing.
    fn process(&mut self, challenge: &[u8]) -> String {
        if !challenge.is_empty() {
            return String::new();
        }
        let Login { user, secret, .. } = self.0;
        format!("user={user}\x01auth=Bearer {secret}\x01\x01")
    }
}

fn login_error(server: &MailServer, login: &Login, error: LibraryError) -> Error {
    match error {
        LibraryError::No(debug) | LibraryError::Bad(debug) => {
            errors::login_refused(server, login, &reply_in(&debug))
        }
        LibraryError::Io(error) => errors::unreachable(server, describe_safely(&error)),
        error => errors::unreachable(server, login.redact(&error.to_string())),
    }
}

/// The library gives the server's reply only inside a debug string such as
/// `code: None, info: Some("...")`.
fn reply_in(debug: &str) -> String {
    let escaped = debug
        .split_once("info: Some(\"")
        .and_then(|(_, rest)| rest.strip_suffix("\")"))
        .unwrap_or(debug);
    escaped.replace("\\\"", "\"").replace("\\\\", "\\")
}
