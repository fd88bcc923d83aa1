//! The settings of well-known mail providers, and a test of an account in both directions.

use std::time::Duration;

use jiff::Timestamp;

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::post::{Config, Cursor, Failure, Mailbox, Outgoing, Sender};
use crate::store::Home;

pub struct Preset {
    pub name: &'static str,
    pub domains: &'static [&'static str],
    pub imap: (&'static str, u16),
    pub smtp: (&'static str, u16),
    /// Where its app passwords are made.
    pub advice: &'static str,
}

pub const PRESETS: [Preset; 3] = [
    Preset {
        name: "gmail",
        domains: &["gmail.com", "googlemail.com"],
        imap: ("imap.gmail.com", 993),
        smtp: ("smtp.gmail.com", 465),
        advice: "Turn on 2-Step Verification, then make an app password at myaccount.google.com/apppasswords.",
    },
    Preset {
        name: "fastmail",
        domains: &["fastmail.com", "fastmail.fm"],
        imap: ("imap.fastmail.com", 993),
        smtp: ("smtp.fastmail.com", 465),
        advice: "Make an app password under Settings, Privacy & Security.",
    },
    Preset {
        name: "icloud",
        domains: &["icloud.com", "me.com", "mac.com"],
        imap: ("imap.mail.me.com", 993),
        smtp: ("smtp.mail.me.com", 587),
        advice: "Make an app-specific password in your Apple Account, under Sign-In and Security.",
    },
];

/// Sends the account a mail and waits for it to arrive, telling `progress` of each step.
pub fn try_account(home: &Home, config: &Config, progress: &dyn Fn(&str) -> Result<()>) -> Result<()> {
    let (address, now) = (config.address(), Timestamp::now());
    if config.mail.smtp.is_none() && config.mail.sendmail.is_none() {
        return Err(Error::new(
            "no mail account is set up, so mail is written to the outbox folder",
            "Run `galloper setup`.",
        ));
    }
    let mut mailbox = config.mail.imap.as_ref().map(|server| Mailbox::open(server, address)).transpose()?;
    mailbox.iter().try_for_each(|_| progress("Signed in to read mail."))?;
    let id = format!("galloper.test.{:.24}", Digest::random());
    let text = "Galloper can send mail from this account. You can delete this message.".to_owned();
    let mail = Outgoing {
        to: address.to_owned(),
        subject: "Galloper: a test".to_owned(),
        id: id.clone(),
        text,
        ..Outgoing::default()
    };
    Sender::new(home, config)
        .send(&mail.message(address, now)?, "test")
        .map_err(|(Failure::Refused(error) | Failure::Down(error))| error)?;
    progress(&format!("Sent a test mail to {address}."))?;
    let Some(mailbox) = &mut mailbox else { return Ok(()) };
    let mut folders: Vec<(String, Cursor)> =
        mailbox.folders()?.into_iter().map(|folder| (folder, Cursor::default())).collect();
    for _ in 0..60 {
        for (folder, cursor) in &mut folders {
            let mut has_come = false;
            mailbox.fetch(folder, cursor, now, &mut |arrival| {
                has_come |= memchr::memmem::find(&arrival.raw, id.as_bytes()).is_some();
                Ok(())
            })?;
            if has_come {
                return progress(&format!("It arrived in {folder}."));
            }
        }
        std::thread::sleep(Duration::from_secs(1));
    }
    let remedy = format!(
        "Check that the IMAP account is the one that receives {address}, and that no filter moves mail out of its inbox."
    );
    Err(Error::new("the test mail was sent, but did not arrive within a minute", remedy))
}
