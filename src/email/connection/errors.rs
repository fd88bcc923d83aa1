//! The error for each way in which a connection to a mail server fails, whether IMAP or SMTP.

use std::fmt::Display;

use rustls::CertificateError;

use super::login::Login;
use crate::email::config::MailServer;
use crate::error::{Error, without_code};

pub fn unreachable(server: &MailServer, why: impl Display) -> Error {
    let MailServer { host, port, .. } = server;
    Error::new(
        format!("cannot talk to {host}:{port}: {}", without_code(why)),
        "Nothing is lost: the next tick tries again. \
         If it goes on, check the host, the port and your connection.",
    )
    .on_page("No mail is lost. Check the server's name, its port, and this computer's connection.")
}

pub fn unexpected_answer(server: &MailServer, why: impl Display) -> Error {
    let remedy = "Check the port and security: 993 and 465 use \"tls\", \
                  and 143 and 587 use \"starttls\".";
    server_error(server, "did not answer as expected", why, remedy)
}

pub fn untrusted(server: &MailServer, error: &rustls::Error) -> Error {
    let why = if is_privately_signed(error) {
        "no authority that this computer knows has signed it".to_owned()
    } else {
        error.to_string()
    };
    let remedy = "Check the host's name. For a private server, give its certificate or its \
                  authority's as ca_file (--ca-file in setup).";
    server_error(
        server,
        "has a certificate that cannot be trusted",
        why,
        remedy,
    )
    .on_page(
        "Check the server's name. For a private server, give its certificate when you set up the \
         mail account.",
    )
}

/// Whether the certificate is from a private authority, or is self-signed.
fn is_privately_signed(error: &rustls::Error) -> bool {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => true,
        // rustls has no variant for a self-signed certificate. It passes on the error of a crate
        // that it does not export, so only the name of that error can be seen.
        rustls::Error::InvalidCertificate(CertificateError::Other(other)) => {
            format!("{other:?}").contains("CaUsedAsEndEntity")
        }
        _ => false,
    }
}

pub fn handshake_failed(server: &MailServer, error: &std::io::Error) -> Error {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(tls_error @ rustls::Error::InvalidCertificate(_)) => untrusted(server, tls_error),
        _ => unexpected_answer(server, error),
    }
}

pub fn login_refused(server: &MailServer, login: &Login, reply: &str) -> Error {
    let remedy = "Check the user name and password. \
                  Gmail, Fastmail and iCloud need an app password, not your usual one.";
    server_error(server, "refused the login", login.redact(reply), remedy)
}

fn server_error(server: &MailServer, what: &str, why: impl Display, remedy: &str) -> Error {
    let MailServer { host, port, .. } = server;
    Error::new(
        format!("{host}:{port} {what}: {}", without_code(why)),
        remedy,
    )
}
