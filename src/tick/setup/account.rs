//! Makes the settings for a mail account from the user's answers, and saves them if they work.

use std::fs;
use std::path::{Path, PathBuf};

use lettre::Address;

use super::answers::{SetupOptions, SetupQuestion};
use super::presets::{Endpoint, Preset, find_preset};
use super::test_mail::try_account;
use crate::email::{self, Account, Config, MailServer, Security};
use crate::error::{AtPath, Error, Result};
use crate::store::{Home, write_synced};

const IMAP_TLS_PORT: u16 = 993;
const IMAP_STARTTLS_PORT: u16 = 143;
const SMTP_TLS_PORT: u16 = 465;
const SMTP_STARTTLS_PORT: u16 = 587;

/// The file in the home that keeps a typed password.
const PASSWORD_FILE: &str = "password";
/// A typed password is tried from a file of its own, so that a wrong one cannot replace one that
/// works.
const TRIAL_PASSWORD_FILE: &str = "password.new";

/// Tests an account, saves it only if it works, and returns the file that it is saved in.
pub fn set_up(
    home: &Home,
    answers: SetupOptions,
    ask: &dyn Fn(SetupQuestion) -> Result<String>,
    progress: &dyn Fn(&str) -> Result<()>,
) -> Result<PathBuf> {
    let address = match &answers.address {
        Some(address) => email::address(address)?,
        None => email::address(&ask(SetupQuestion::Address)?)?,
    };
    let domain = address.domain().to_lowercase();
    let preset = find_preset(answers.provider.as_deref(), &domain);
    let imap = choose_endpoint(
        answers.imap.as_deref(),
        preset.map(|preset| &preset.imap),
        &|| ask(SetupQuestion::Imap),
        IMAP_TLS_PORT,
    )?;
    let smtp = choose_endpoint(
        answers.smtp.as_deref(),
        preset.map(|preset| &preset.smtp),
        &|| ask(SetupQuestion::Smtp),
        SMTP_STARTTLS_PORT,
    )?;

    let mut login = login_from(&answers)?;
    let is_password_typed = !login.has_secret();
    if is_password_typed {
        login.password_file = Some(ask_for_password(home, preset, ask, progress)?);
    }
    let account = Account {
        address: Some(address.to_string()),
        umpire: umpire_address(&answers)?,
        imap: Some(imap_server(imap, &answers, &login)),
        smtp: Some(smtp_server(smtp, &answers, &login)),
        ..Account::default()
    };
    let mut config = config_with(home, account);

    let mut tested = try_account(home, &config, progress);
    let is_icloud = preset.is_some_and(|preset| preset.name == "icloud");
    if tested.is_err() && is_icloud && login.user.is_none() {
        tested = try_short_user_name(home, &mut config, &address, progress).or(tested);
    }
    if is_password_typed {
        if tested.is_ok() {
            keep_password(home, &mut config)?;
        } else {
            discard_password(home)?;
        }
    }
    tested?;
    config.write(home)
}

/// The host and port that were given, or else those of the preset, or else as the user answers.
fn choose_endpoint(
    given: Option<&str>,
    preset: Option<&Endpoint>,
    ask: &dyn Fn() -> Result<String>,
    usual_port: u16,
) -> Result<Endpoint> {
    match (given, preset) {
        (Some(text), _) => parse_endpoint(text, usual_port),
        (None, Some(endpoint)) => Ok(endpoint.clone()),
        (None, None) => parse_endpoint(&ask()?, usual_port),
    }
}

/// Reads `HOST` or `HOST:PORT`.
fn parse_endpoint(text: &str, usual_port: u16) -> Result<Endpoint> {
    let Some((host, port)) = text.rsplit_once(':') else {
        return Ok(Endpoint {
            host: text.to_owned().into(),
            port: usual_port,
        });
    };
    let Ok(port) = port.parse() else {
        let remedy = format!("Write it like mail.example.org:{usual_port}.");
        return Err(Error::new(format!("\"{port}\" is not a port"), remedy));
    };
    Ok(Endpoint {
        host: host.to_owned().into(),
        port,
    })
}

/// The settings that both servers share.
fn login_from(answers: &SetupOptions) -> Result<MailServer> {
    Ok(MailServer {
        user: answers.user.clone(),
        password_file: absolute(answers.password_file.as_deref())?,
        password_env: answers.password_env.clone(),
        password_command: answers.password_command.clone(),
        token_command: answers.token_command.clone(),
        ca_file: absolute(answers.ca_file.as_deref())?,
        ..MailServer::default()
    })
}

fn absolute(path: Option<&Path>) -> Result<Option<PathBuf>> {
    path.map(|path| std::path::absolute(path).at("find", path))
        .transpose()
}

fn imap_server(endpoint: Endpoint, answers: &SetupOptions, login: &MailServer) -> MailServer {
    let usual = if endpoint.port == IMAP_STARTTLS_PORT {
        Security::Starttls
    } else {
        Security::Tls
    };
    server(endpoint, answers.imap_security.unwrap_or(usual), login)
}

fn smtp_server(endpoint: Endpoint, answers: &SetupOptions, login: &MailServer) -> MailServer {
    let usual = if endpoint.port == SMTP_TLS_PORT {
        Security::Tls
    } else {
        Security::Starttls
    };
    server(endpoint, answers.smtp_security.unwrap_or(usual), login)
}

fn server(endpoint: Endpoint, security: Security, login: &MailServer) -> MailServer {
    MailServer {
        host: endpoint.host.into_owned(),
        port: endpoint.port,
        security,
        ..login.clone()
    }
}

fn umpire_address(answers: &SetupOptions) -> Result<Option<String>> {
    match &answers.umpire {
        Some(text) => Ok(Some(email::address(text)?.to_string())),
        None => Ok(None),
    }
}

/// The home's settings with a new account. The umpire's address stays, unless that has another.
fn config_with(home: &Home, mut account: Account) -> Config {
    // Settings that cannot be read are what setup is here to replace.
    let old = Config::read(home).unwrap_or_default();
    account.umpire = account.umpire.or(old.mail.umpire);
    Config {
        mail: account,
        ..old
    }
}

/// iCloud's IMAP server takes the whole address for some accounts, and only the name before the @
/// for others.
fn try_short_user_name(
    home: &Home,
    config: &mut Config,
    address: &Address,
    progress: &dyn Fn(&str) -> Result<()>,
) -> Result<()> {
    if let Some(server) = &mut config.mail.imap {
        server.user = Some(address.user().to_owned());
    }
    try_account(home, config, progress)
}

/// Returns the file that the password is to be tried from.
fn ask_for_password(
    home: &Home,
    preset: Option<&Preset>,
    ask: &dyn Fn(SetupQuestion) -> Result<String>,
    progress: &dyn Fn(&str) -> Result<()>,
) -> Result<PathBuf> {
    if let Some(preset) = preset {
        progress(preset.advice)?;
    }
    let trial = home.path(TRIAL_PASSWORD_FILE);
    write_synced(&trial, ask(SetupQuestion::Password)?)?;
    Ok(trial)
}

fn keep_password(home: &Home, config: &mut Config) -> Result<()> {
    let trial = home.path(TRIAL_PASSWORD_FILE);
    fs::rename(&trial, home.path(PASSWORD_FILE)).at("move", &trial)?;
    for server in [&mut config.mail.imap, &mut config.mail.smtp]
        .into_iter()
        .flatten()
    {
        server.password_file = Some(PathBuf::from(PASSWORD_FILE));
    }
    Ok(())
}

fn discard_password(home: &Home) -> Result<()> {
    let trial = home.path(TRIAL_PASSWORD_FILE);
    fs::remove_file(&trial).at("move", &trial)
}
