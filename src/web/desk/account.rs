//! The form that sets up the mail account. It can give a password, but never a file to read or a command to run.

use serde::Deserialize;

use crate::dice::Digest;
use crate::email::{Account, Config, Security, Server};
use crate::error::{Error, Result};
use crate::store::write_synced;
use crate::tick::{self, Answers, Question};
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::Typed;

/// Plain text is not offered, since the password would be sent in it.
#[derive(Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encryption {
    /// Whichever is usual on the port.
    #[default]
    Usual,
    Tls,
    Starttls,
}

impl Encryption {
    pub const CHOICES: [(Self, &str, &str); 3] = [
        (Self::Usual, "usual", "As is usual for the port"),
        (Self::Tls, "tls", "TLS (SSL)"),
        (Self::Starttls, "starttls", "STARTTLS"),
    ];

    fn of(server: Option<&Server>) -> Self {
        match server.map(|server| server.security) {
            Some(Security::Tls) => Self::Tls,
            Some(Security::Starttls) => Self::Starttls,
            Some(Security::None) | None => Self::Usual,
        }
    }

    fn security(self) -> Option<Security> {
        match self {
            Self::Usual => None,
            Self::Tls => Some(Security::Tls),
            Self::Starttls => Some(Security::Starttls),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SetUp {
    pub address: Typed,
    password: Typed,
    pub imap: Typed,
    pub imap_security: Encryption,
    pub smtp: Typed,
    pub smtp_security: Encryption,
    pub user: Typed,
    pub umpire: Typed,
    /// A private server's own, or its authority's, as PEM text.
    pub certificate: Typed,
}

impl SetUp {
    /// The form as it stands for this account, so that after a restore only the password has to be typed.
    pub fn of(account: &Account) -> Self {
        let typed = |text: Option<String>| Typed::from(text.unwrap_or_default());
        let place = |server: Option<&Server>| typed(server.map(|server| format!("{}:{}", server.host, server.port)));
        let (imap, smtp) = (account.imap.as_ref(), account.smtp.as_ref());
        let file = smtp.and_then(|server| server.ca_file.as_ref());
        let certificate = file.and_then(|file| std::fs::read_to_string(file).ok());
        Self {
            address: typed(account.address.clone()),
            password: Typed::default(),
            imap: place(imap),
            imap_security: Encryption::of(imap),
            smtp: place(smtp),
            smtp_security: Encryption::of(smtp),
            user: typed(smtp.and_then(|server| server.user.clone())),
            umpire: typed(account.umpire.clone()),
            certificate: typed(certificate.filter(|text| !has_private_key(text))),
        }
    }
}

fn has_private_key(text: &str) -> bool {
    text.contains("PRIVATE KEY")
}

impl Action for SetUp {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.umpire.check_is_local()?;
        let home = &sent.umpire.site.home;
        let (address, password) = (self.address.required("an address")?, self.password.required("the password")?);
        if has_private_key(self.certificate.text()) {
            let remedy =
                "Give only the certificate, from BEGIN CERTIFICATE to END CERTIFICATE. The key stays on the server.";
            return Err(Error::new("that text holds the server's private key", remedy));
        }
        if self.certificate.given().is_some_and(|text| !text.contains("BEGIN CERTIFICATE")) {
            let remedy = "Give it as text that starts BEGIN CERTIFICATE, which is called PEM, or leave the box empty.";
            return Err(Error::new("what is in the certificate's box is not one", remedy));
        }
        // Each certificate has a file of its own, so that a wrong one cannot replace one that works.
        let ca_file =
            self.certificate.given().map(|text| home.path(format!("certificate-{:.8}.pem", Digest::of(text))));
        let fresh = ca_file.clone().filter(|file| !file.exists());
        if let Some(file) = &fresh {
            // Text that is pasted from a mail or a web page is often indented.
            let lines: Vec<&str> = self.certificate.text().lines().map(str::trim).collect();
            write_synced(file, lines.join("\n") + "\n")?;
        }
        let answers = Answers {
            address: Some(address.to_owned()),
            imap: self.imap.owned(),
            smtp: self.smtp.owned(),
            imap_security: self.imap_security.security(),
            smtp_security: self.smtp_security.security(),
            user: self.user.owned(),
            umpire: self.umpire.owned(),
            ca_file,
            ..Answers::default()
        };
        let ask = |question| match question {
            Question::Address => Ok(address.to_owned()),
            Question::Password => Ok(password.to_owned()),
            Question::Imap | Question::Smtp => Err(Error::new(
                "Galloper does not know that provider's servers",
                "Give its IMAP and SMTP servers, which its help pages will name.",
            )),
        };
        if let Err(error) = tick::set_up(home, answers, &ask, &|_| Ok(())) {
            if let Some(file) = fresh {
                let _ = std::fs::remove_file(file);
            }
            let cause = format!("the account was not saved, because its test failed: {}", error.cause);
            return Err(error.caused_by(cause));
        }
        let config = Config::read(home)?;
        Ok(Outcome::Done(format!(
            "Mail works both ways, and the account is saved. Players write to {}.",
            config.address()
        )))
    }
}
