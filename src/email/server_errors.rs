//! Words for the ways in which a connection to a mail server fails.

use std::fmt::Display;

use super::config::Server;
use super::password::Login;
use crate::error::{Error, without_code};

impl Server {
    fn failure(&self, what: &str, why: impl Display, remedy: &str) -> Error {
        Error::new(format!("{}:{} {what}: {}", self.host, self.port, without_code(why)), remedy)
    }

    pub(super) fn unreachable(&self, why: impl Display) -> Error {
        Error::new(
            format!("cannot talk to {}:{}: {}", self.host, self.port, without_code(why)),
            "Nothing is lost: the next tick tries again. If it goes on, check the host, the port and your connection.",
        )
        .on_page("No mail is lost. Check the server's name, its port, and this computer's connection.")
    }

    pub(super) fn unexpected(&self, why: impl Display) -> Error {
        let remedy = "Check the port and security: 993 and 465 use \"tls\", and 143 and 587 use \"starttls\".";
        self.failure("did not answer as expected", why, remedy)
    }

    pub(super) fn untrusted(&self, why: impl Display) -> Error {
        let remedy = "Check the host's name. For a private server, give its certificate or its authority's as ca_file \
                      (--ca-file in setup).";
        // These are rustls's names for a certificate that is self-signed, and one from a private authority.
        let why = why.to_string();
        let is_private = ["CaUsedAsEndEntity", "UnknownIssuer"].iter().any(|name| why.contains(name));
        let why = if is_private { "no authority that this computer knows has signed it" } else { &why };
        self.failure("has a certificate that cannot be trusted", why, remedy).on_page(
            "Check the server's name. For a private server, give its certificate when you set up the mail account.",
        )
    }

    pub(super) fn handshake_failed(&self, error: std::io::Error) -> Error {
        match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(_)) => self.untrusted(error),
            _ => self.unexpected(error),
        }
    }

    pub(super) fn login_refused(&self, login: &Login, said: &str) -> Error {
        let remedy =
            "Check the user name and password. Gmail, Fastmail and iCloud need an app password, not your usual one.";
        self.failure("refused the login", login.hidden_in(said), remedy)
    }
}
