//! Tests a mail account, by sending it a mail and waiting for that to arrive.

use std::time::Duration;

use jiff::Timestamp;

use crate::dice::Digest;
use crate::email::{
    Collector, Config, INBOX, ImapCursor, Incoming, Mailbox, Outgoing, RawMessage, SET_UP_AGAIN,
    Sender,
};
use crate::error::{Error, Result};
use crate::store::Home;

/// The mailbox is looked at once a second, for a minute.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
const MAX_POLLS: usize = 60;

/// Sends the account a mail and waits for it to arrive, telling `progress` of each step.
pub fn try_account(
    home: &Home,
    config: &Config,
    progress: &dyn Fn(&str) -> Result<()>,
) -> Result<()> {
    let address = config.address();
    let now = Timestamp::now();
    if !config.can_send() {
        let cause = "no mail account is set up, so mail is written to the outbox folder";
        return Err(Error::new(cause, "Run `galloper setup`.").on_page(SET_UP_AGAIN));
    }
    let mut mailbox = None;
    if let Some(server) = &config.mail.imap {
        mailbox = Some(Mailbox::open(server, address)?);
        progress("Signed in to read mail.")?;
    }

    let mut test_mail = TestMail::new();
    let message = test_mail.addressed_to(address).message(address, now)?;
    Sender::new(home, config)
        .send(&message, "test")
        .map_err(|failure| failure.error)?;
    progress(&format!("Sent a test mail to {address}."))?;

    let Some(mailbox) = &mut mailbox else {
        return Ok(());
    };
    if let Some(folder) = wait_for(&mut test_mail, mailbox, now)? {
        return progress(&format!("It arrived in {folder}."));
    }
    let cause = "the test mail was sent, but did not arrive within a minute";
    let remedy = format!(
        "Check that the IMAP account is the one that receives {address}, and that no filter \
         moves mail out of its inbox."
    );
    Err(Error::new(cause, remedy))
}

/// Returns the folder that the mail arrives in, if it comes in time.
fn wait_for(
    test_mail: &mut TestMail,
    mailbox: &mut Mailbox,
    sent: Timestamp,
) -> Result<Option<String>> {
    let mut folders = vec![(INBOX.to_owned(), ImapCursor::default())];
    for junk in mailbox.junk_folders().unwrap_or_default() {
        folders.push((junk, ImapCursor::default()));
    }
    for _ in 0..MAX_POLLS {
        for (folder, cursor) in &mut folders {
            let fetched = mailbox.fetch(folder, cursor, sent, test_mail);
            if test_mail.has_come {
                return Ok(Some(folder.clone()));
            }
            // Trouble with a junk folder does not fail the test.
            if folder == INBOX {
                fetched?;
            }
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(None)
}

/// Looks out for the test mail, and fetches no other.
struct TestMail {
    /// It goes in the subject, because a relay may replace the Message-ID.
    code: String,
    has_come: bool,
}

impl TestMail {
    fn new() -> Self {
        Self {
            code: format!("{:.12}", Digest::random()),
            has_come: false,
        }
    }

    fn addressed_to(&self, address: &str) -> Outgoing {
        let text = "Galloper can send mail from this account. You can delete this message.";
        Outgoing {
            to: address.to_owned(),
            subject: format!("Galloper: a test ({})", self.code),
            id: format!("galloper.test.{}", self.code),
            text: text.to_owned(),
            ..Outgoing::default()
        }
    }
}

impl Collector for TestMail {
    fn wants(&self, head: &RawMessage) -> bool {
        Incoming::parse(&head.raw).is_some_and(|mail| mail.subject.contains(&self.code))
    }

    fn keep(&mut self, arrival: RawMessage) -> Result<()> {
        if self.wants(&arrival) {
            self.has_come = true;
        }
        Ok(())
    }
}
