//! What the user tells setup: options given beforehand, and questions for what they leave out.

use std::path::PathBuf;

use crate::email::Security;

/// What is known beforehand.
#[derive(clap::Args, Default)]
pub struct SetupOptions {
    /// The address that players will write to
    #[arg(long)]
    pub address: Option<String>,
    /// [default: as the address suggests]
    #[arg(long, value_parser = ["gmail", "fastmail", "icloud", "other"])]
    pub provider: Option<String>,
    /// The server that mail is read from
    #[arg(long, value_name = "HOST[:PORT]")]
    pub imap: Option<String>,
    /// The server that mail is sent through
    #[arg(long, value_name = "HOST[:PORT]")]
    pub smtp: Option<String>,
    /// [default: starttls on port 143, and otherwise tls]
    #[arg(long, value_name = "HOW")]
    pub imap_security: Option<Security>,
    /// [default: tls on port 465, and otherwise starttls]
    #[arg(long, value_name = "HOW")]
    pub smtp_security: Option<Security>,
    /// The name to sign in with [default: the address]
    #[arg(long)]
    pub user: Option<String>,
    /// Where the umpire's digest goes [default: the address]
    #[arg(long, value_name = "ADDRESS")]
    pub umpire: Option<String>,
    /// Read the password from this file, which only you may be able to read
    #[arg(long, value_name = "FILE", group = "secret")]
    pub password_file: Option<PathBuf>,
    /// Read the password from this environment variable
    #[arg(long, value_name = "NAME", group = "secret")]
    pub password_env: Option<String>,
    /// Get the password from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    pub password_command: Option<String>,
    /// Sign in with XOAUTH2, getting the token from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    pub token_command: Option<String>,
    /// Also trust the server's own certificate, or its authority's, in this PEM file
    #[arg(long, value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
}

/// What has to be asked, if it is not among the `SetupOptions`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetupQuestion {
    Address,
    Imap,
    Smtp,
    Password,
}
