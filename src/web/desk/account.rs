//! The form that sets up the mail account. It can give a password, but never a file to read or a
//! command to run.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::dice::Digest;
use crate::email::{Account, Config, MailServer, Security};
use crate::error::{Error, Result};
use crate::store::{Home, write_synced};
use crate::tick::{self, SetupOptions, SetupQuestion};
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::TextField;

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
    pub const ALL: [Self; 3] = [Self::Usual, Self::Tls, Self::Starttls];

    /// What the form sends for it.
    pub fn value(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::Tls => "tls",
            Self::Starttls => "starttls",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Usual => "As is usual for the port",
            Self::Tls => "TLS (SSL)",
            Self::Starttls => "STARTTLS",
        }
    }

    fn of(server: Option<&MailServer>) -> Self {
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
pub struct SetUpAccount {
    pub address: TextField,
    password: TextField,
    pub imap: TextField,
    pub imap_security: Encryption,
    pub smtp: TextField,
    pub smtp_security: Encryption,
    pub user: TextField,
    pub umpire: TextField,
    /// A private server's own, or its authority's, as PEM text.
    pub certificate: TextField,
}

impl SetUpAccount {
    /// The form as it stands for this account, so that after a restore only the password has to be
    /// typed.
    pub fn filled_from(account: &Account) -> Self {
        let imap = account.imap.as_ref();
        let smtp = account.smtp.as_ref();
        Self {
            address: text_or_blank(account.address.clone()),
            password: TextField::default(),
            imap: text_or_blank(imap.map(host_and_port)),
            imap_security: Encryption::of(imap),
            smtp: text_or_blank(smtp.map(host_and_port)),
            smtp_security: Encryption::of(smtp),
            user: text_or_blank(smtp.and_then(|server| server.user.clone())),
            umpire: text_or_blank(account.umpire.clone()),
            certificate: text_or_blank(smtp.and_then(certificate_to_show)),
        }
    }

    fn check_certificate(&self) -> Result<()> {
        let Some(text) = self.certificate.non_blank() else {
            return Ok(());
        };
        if has_private_key(text) {
            return Err(Error::new(
                "that text holds the server's private key",
                "Give only the certificate, from BEGIN CERTIFICATE to END CERTIFICATE. The key \
                 stays on the server.",
            ));
        }
        if !text.contains("BEGIN CERTIFICATE") {
            return Err(Error::new(
                "what is in the certificate's box is not one",
                "Give it as text that starts BEGIN CERTIFICATE, which is called PEM, or leave the \
                 box empty.",
            ));
        }
        Ok(())
    }

    /// Each certificate has a file of its own, so that a wrong one cannot replace one that works.
    fn certificate_path(&self, home: &Home) -> Option<PathBuf> {
        let text = self.certificate.non_blank()?;
        Some(home.path(format!("certificate-{:.8}.pem", Digest::of(text))))
    }

    fn write_certificate(&self, path: &Path) -> Result<()> {
        // Text that is pasted from a mail or a web page is often indented.
        let lines: Vec<&str> = self.certificate.text().lines().map(str::trim).collect();
        write_synced(path, lines.join("\n") + "\n")
    }

    fn answers(&self, ca_file: Option<PathBuf>) -> SetupOptions {
        SetupOptions {
            address: self.address.non_blank_owned(),
            imap: self.imap.non_blank_owned(),
            smtp: self.smtp.non_blank_owned(),
            imap_security: self.imap_security.security(),
            smtp_security: self.smtp_security.security(),
            user: self.user.non_blank_owned(),
            umpire: self.umpire.non_blank_owned(),
            ca_file,
            ..SetupOptions::default()
        }
    }
}

fn text_or_blank(text: Option<String>) -> TextField {
    TextField::from(text.unwrap_or_default())
}

fn host_and_port(server: &MailServer) -> String {
    format!("{}:{}", server.host, server.port)
}

fn certificate_to_show(server: &MailServer) -> Option<String> {
    let text = std::fs::read_to_string(server.ca_file.as_ref()?).ok()?;
    if has_private_key(&text) {
        None
    } else {
        Some(text)
    }
}

fn has_private_key(text: &str) -> bool {
    text.contains("PRIVATE KEY")
}

impl UmpireAction for SetUpAccount {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.umpire.check_is_local()?;
        let home = &posted.umpire.site.home;
        let address = self.address.required("an address")?;
        let password = self.password.required("the password")?;
        self.check_certificate()?;

        let ca_file = self.certificate_path(home);
        let new_file = ca_file.clone().filter(|file| !file.exists());
        if let Some(file) = &new_file {
            self.write_certificate(file)?;
        }
        let ask = |question| match question {
            SetupQuestion::Address => Ok(address.to_owned()),
            SetupQuestion::Password => Ok(password.to_owned()),
            SetupQuestion::Imap | SetupQuestion::Smtp => Err(Error::new(
                "Galloper does not know that provider's servers",
                "Give its IMAP and SMTP servers, which its help pages will name.",
            )),
        };
        if let Err(error) = tick::set_up(home, self.answers(ca_file), &ask, &|_| Ok(())) {
            if let Some(file) = new_file {
                let _ = std::fs::remove_file(file);
            }
            let cause = format!(
                "the account was not saved, because its test failed: {}",
                error.cause
            );
            return Err(error.caused_by(cause));
        }
        let config = Config::read(home)?;
        Ok(ActionOutcome::Done(format!(
            "Mail works both ways, and the account is saved. Players write to {}.",
            config.address()
        )))
    }
}
