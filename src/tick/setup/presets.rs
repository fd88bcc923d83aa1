//! The servers of the common mail providers, so that their users need not name them.

use std::borrow::Cow;

/// Where a server listens.
#[derive(Clone)]
pub struct Endpoint {
    pub host: Cow<'static, str>,
    pub port: u16,
}

pub struct Preset {
    /// As `--provider` takes it.
    pub name: &'static str,
    /// The domains of its addresses.
    pub domains: &'static [&'static str],
    pub imap: Endpoint,
    pub smtp: Endpoint,
    /// Where its app passwords are made.
    pub advice: &'static str,
}

pub const PRESETS: [Preset; 3] = [
    Preset {
        name: "gmail",
        domains: &["gmail.com", "googlemail.com"],
        imap: Endpoint {
            host: Cow::Borrowed("imap.gmail.com"),
            port: 993,
        },
        smtp: Endpoint {
            host: Cow::Borrowed("smtp.gmail.com"),
            port: 465,
        },
        advice: "Turn on 2-Step Verification, then make an app password at \
                 myaccount.google.com/apppasswords.",
    },
    Preset {
        name: "fastmail",
        domains: &["fastmail.com", "fastmail.fm"],
        imap: Endpoint {
            host: Cow::Borrowed("imap.fastmail.com"),
            port: 993,
        },
        smtp: Endpoint {
            host: Cow::Borrowed("smtp.fastmail.com"),
            port: 465,
        },
        advice: "Make an app password under Settings, Privacy & Security.",
    },
    Preset {
        name: "icloud",
        domains: &["icloud.com", "me.com", "mac.com"],
        imap: Endpoint {
            host: Cow::Borrowed("imap.mail.me.com"),
            port: 993,
        },
        smtp: Endpoint {
            host: Cow::Borrowed("smtp.mail.me.com"),
            port: 587,
        },
        advice: "Make an app-specific password in your Apple Account, under Sign-In and Security.",
    },
];

/// The preset of that provider, or else of the one that has this domain.
pub fn find_preset(provider: Option<&str>, domain: &str) -> Option<&'static Preset> {
    match provider {
        Some(name) => PRESETS.iter().find(|preset| preset.name == name),
        None => PRESETS
            .iter()
            .find(|preset| preset.domains.contains(&domain)),
    }
}
