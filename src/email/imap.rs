//! One signed-in IMAP connection, and how a command is put to it.
//!
//! The library's own `uid_fetch` and `uid_search` take a NO for an empty answer, and its `examine` takes a warning for
//! a refusal. So commands are sent here, and every answer is looked at.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_imap::imap_proto::{Response, Status};
use async_imap::{Client, Session};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::config::{Security, Server};
use super::network::Network;
use super::password::Login;
use super::trust::Trust;
use crate::error::{Error, Result};

trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for T {}

/// Why a command came to nothing.
pub enum Setback {
    /// The server said no, and can be asked something else.
    Refused(String),
    /// The connection is of no more use.
    Broken(String),
}

impl Setback {
    pub fn words(&self) -> &str {
        match self {
            Self::Refused(words) | Self::Broken(words) => words,
        }
    }
}

pub struct Connection {
    session: Session<Box<dyn Stream>>,
    network: Network,
}

impl async_imap::Authenticator for &Login {
    type Response = String;

    /// A challenge with anything in it is an error report, which XOAUTH2 answers with nothing.
    fn process(&mut self, challenge: &[u8]) -> String {
        if challenge.is_empty() {
            format!("user={}\x01auth=Bearer {}\x01\x01", self.user, self.secret)
        } else {
            String::new()
        }
    }
}

impl Connection {
    pub fn open(server: &Server, login: &Login) -> Result<Self> {
        let network = Network::new(server)?;
        let session = network.wait(network.timeout, sign_in(server, login));
        Ok(Self { session: session.map_err(|why| server.unreachable(why))??, network })
    }

    pub fn timeout(&self) -> Duration {
        self.network.timeout
    }

    /// Shows `hear` all that the server says before it has done with the command.
    pub fn ask(&mut self, command: &str, limit: Duration, hear: &mut dyn FnMut(&Response)) -> Result<(), Setback> {
        let session = &mut self.session;
        let exchange = async {
            let asked = session.run_command(command).await.map_err(|error| Setback::Broken(error.to_string()))?;
            loop {
                let response = session.read_response().await.map_err(|error| Setback::Broken(garbled(&error)))?;
                let response = response.ok_or_else(|| Setback::Broken("it hung up".to_owned()))?;
                match response.parsed() {
                    Response::Done { tag, status: Status::Ok, .. } if *tag == asked => return Ok(()),
                    Response::Done { tag, outcome, .. } if *tag == asked => {
                        return Err(Setback::Refused(format!(
                            "{:.300}",
                            outcome.information.as_deref().unwrap_or("no")
                        )));
                    }
                    other => hear(other),
                }
            }
        };
        self.network.wait(limit, exchange).map_err(Setback::Broken)?
    }

    pub fn close(mut self) {
        let _ = self.ask("LOGOUT", Duration::from_secs(2), &mut |_| {});
    }
}

/// The library's account of an answer that it cannot parse quotes that answer, which may be somebody's mail.
fn garbled(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::Other => "it did not answer as an IMAP server should".to_owned(),
        _ => error.to_string(),
    }
}

async fn sign_in(server: &Server, login: &Login) -> Result<Session<Box<dyn Stream>>> {
    let socket =
        TcpStream::connect((server.host.as_str(), server.port)).await.map_err(|error| server.unreachable(error))?;
    let _ = socket.set_nodelay(true);
    let mut stream: Box<dyn Stream> = Box::new(socket);
    if server.security == Security::Starttls {
        let mut client = greeted(server, stream).await?;
        let started = client.run_command_and_check_ok("STARTTLS", None).await;
        started.map_err(|_| server.unexpected("it does not offer STARTTLS"))?;
        stream = client.into_inner();
    }
    if server.security != Security::None {
        let trust = Trust::new(server)?;
        let host = trust.host.clone();
        let secured = TlsConnector::from(Arc::new(trust.into_config()?)).connect(host, stream).await;
        stream = Box::new(secured.map_err(|error| server.handshake_failed(error))?);
    }
    let client =
        if server.security == Security::Starttls { Client::new(stream) } else { greeted(server, stream).await? };
    let session = if login.is_token {
        client.authenticate("XOAUTH2", login).await
    } else {
        client.login(&login.user, &login.secret).await
    };
    session.map_err(|(error, _)| login_failed(server, login, error))
}

async fn greeted(server: &Server, stream: Box<dyn Stream>) -> Result<Client<Box<dyn Stream>>> {
    let mut client = Client::new(stream);
    let greeting = client.read_response().await.map_err(|error| server.unexpected(garbled(&error)))?;
    match greeting.as_ref().map(|greeting| greeting.parsed()) {
        Some(Response::Data { status: Status::Bye, outcome }) => {
            Err(server.unreachable(outcome.information.as_deref().unwrap_or("it hung up")))
        }
        Some(_) => Ok(client),
        None => Err(server.unexpected("it hung up")),
    }
}

fn login_failed(server: &Server, login: &Login, error: async_imap::error::Error) -> Error {
    use async_imap::error::Error::{Bad, Io, No};
    match error {
        // The library gives the server's words only inside a debug string: `code: None, info: Some("...")`.
        No(debug) | Bad(debug) => {
            let words = debug.split_once("info: Some(\"").and_then(|(_, rest)| rest.strip_suffix("\")"));
            server.login_refused(login, &words.unwrap_or(&debug).replace("\\\"", "\"").replace("\\\\", "\\"))
        }
        Io(error) => server.unreachable(garbled(&error)),
        error => server.unreachable(login.hidden_in(&error.to_string())),
    }
}
