//! What IMAP and SMTP connections share: logins, certificates, time limits and error messages.

pub mod errors;
mod login;
mod timeout;
mod trust;

pub use login::Login;
pub use timeout::{GOODBYE_TIMEOUT, TimedOut, TimedRuntime};
pub use trust::CertificateVerifier;
