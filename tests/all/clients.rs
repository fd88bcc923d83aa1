//! Parses the mail that Galloper sends, and builds replies to it in the shapes that real mail
//! clients give them.

use std::sync::atomic::{AtomicU32, Ordering};

use jiff::Timestamp;
use mail_parser::MessageParser;

/// A mail that Galloper sent.
#[derive(Debug, Clone)]
pub struct Sent {
    pub raw: Vec<u8>,
    pub from: String,
    pub to: String,
    pub subject: String,
    pub id: String,
    pub text: String,
    pub html: String,
}

impl Sent {
    pub fn parse(raw: Vec<u8>) -> Self {
        let mail = MessageParser::default().parse(&raw).unwrap();
        let address = |field: Option<mail_parser::AddressList>| {
            field
                .unwrap()
                .first()
                .unwrap()
                .address()
                .unwrap()
                .to_owned()
        };
        let from = address(mail.from());
        let to = address(mail.to());
        let subject = mail.subject().unwrap().to_owned();
        let id = mail.message_id().unwrap().to_owned();
        let text = mail.body_text(0).unwrap().replace("\r\n", "\n");
        let html = mail.body_html(0).unwrap().into_owned();
        Self {
            raw,
            from,
            to,
            subject,
            id,
            text,
            html,
        }
    }

    /// Whether the text has these words, however it is wrapped.
    pub fn says(&self, words: &str) -> bool {
        self.text
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .contains(words)
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(self.says(words), "{words:?} is not in:\n{}", self.text);
    }

    /// The hash that follows the last "Receipt" in the text.
    pub fn receipt(&self) -> &str {
        let (_, rest) = self.text.rsplit_once("Receipt").unwrap();
        rest.split_whitespace().next().unwrap()
    }

    /// What is inside the `<body>` element, or all the HTML if there is none.
    fn html_body(&self) -> &str {
        let from_body = match self.html.split_once("<body") {
            Some((_, rest)) => rest.split_once('>').unwrap().1,
            None => &self.html,
        };
        from_body.split("</body>").next().unwrap()
    }

    /// The text that a client rebuilds from the HTML.
    pub fn rebuilt(&self) -> String {
        let mut text = String::new();
        for piece in self.html_body().replace(['\r', '\n'], " ").split('<') {
            let (tag, words) = piece.split_once('>').unwrap_or(("", piece));
            text += match tag.split(' ').next().unwrap() {
                "br" | "/p" | "/div" | "/h1" | "/h2" | "/tr" => "\n",
                "img" => "[image: Map]",
                _ => "",
            };
            text += words;
        }
        text.replace("&#34;", "\"")
            .replace("&#39;", "'")
            .replace("&#38;", "&")
    }
}

/// Wraps each line, starting every piece with `prefix` and putting `soft_break` before each line
/// break that is added.
pub fn wrap(text: &str, width: usize, prefix: &str, soft_break: &str) -> String {
    let options = textwrap::Options::new(width).break_words(false);
    let separator = format!("{soft_break}\n");
    let mut wrapped = String::new();
    for line in text.lines() {
        let pieces: Vec<String> = textwrap::wrap(line, &options)
            .iter()
            .map(|piece| format!("{prefix}{piece}"))
            .collect();
        wrapped += &pieces.join(&separator);
        wrapped.push('\n');
    }
    wrapped
}

/// Each line as an HTML element of its own.
fn tagged(text: &str, tag: &str) -> String {
    let mut html = String::new();
    for line in text.lines() {
        let escaped = line.replace('&', "&amp;").replace('<', "&lt;");
        html += &format!("<{tag}>{escaped}<br></{tag}>");
    }
    html
}

pub fn plain(text: &str) -> String {
    format!("Content-Type: text/plain; charset=utf-8\n\n{text}\n")
}

fn html(page: &str) -> String {
    format!("Content-Type: text/html; charset=utf-8\n\n<html><body>{page}</body></html>\n")
}

pub fn multipart(kind: &str, parts: &[String]) -> String {
    let parts: String = parts
        .iter()
        .map(|part| format!("--{kind}\n{part}\n"))
        .collect();
    format!("Content-Type: multipart/{kind}; boundary={kind}\n\n{parts}--{kind}--\n")
}

pub const CLIENTS: [&str; 14] = [
    "gmail",
    "gmail-plain",
    "android",
    "outlook",
    "outlook-plain",
    "outlook-german",
    "yahoo",
    "aol",
    "zoho",
    "gmx",
    "iphone",
    "thunderbird",
    "mutt",
    "mailto",
];

/// The body of a reply, from its Content-Type on.
pub fn body(client: &str, sent: &Sent, typed: &str) -> String {
    match client {
        "gmail" => gmail(sent, typed),
        "gmail-plain" => plain(&gmail_text(sent, typed)),
        "android" => android(sent, typed),
        "outlook" => outlook(sent, typed),
        "outlook-plain" => outlook_plain(sent, typed),
        "outlook-german" => outlook_german(sent, typed),
        "yahoo" => yahoo(sent, typed),
        "aol" => aol(sent, typed),
        "zoho" => zoho(sent, typed),
        "gmx" => gmx(sent, typed),
        "iphone" => iphone(sent, typed),
        "thunderbird" => thunderbird(sent, typed),
        "mutt" => mutt(sent, typed),
        "mailto" => plain(typed),
        _ => panic!("there is no mail client called {client}"),
    }
}

fn sender(sent: &Sent) -> String {
    format!("Galloper <{}>", sent.from)
}

/// The line that most clients put above a quotation.
fn attribution(sent: &Sent) -> String {
    format!(
        "On Sat, 2 Jan 2027 at 9:14\u{202f}AM {} wrote:",
        sender(sent)
    )
}

/// The headers that Outlook and AOL put above a quotation.
fn quoted_headers(sent: &Sent) -> String {
    let Sent { to, subject, .. } = sent;
    let from = sender(sent);
    format!("From: {from}\nSent: 02 January 2027 09:14\nTo: {to}\nSubject: {subject}\n")
}

fn with_signature(typed: &str) -> String {
    format!(
        "{typed}\n\nRegards,\nSam Ford\n3 Mill Hill, London\n\
         If you hold this in error, please delete it.\n"
    )
}

fn gmail_text(sent: &Sent, typed: &str) -> String {
    let typed = wrap(typed, 76, "", "");
    let attribution = wrap(&attribution(sent), 70, "", "");
    let quoted = wrap(&sent.rebuilt(), 74, "> ", "");
    format!("{typed}\n{attribution}\n{quoted}")
}

fn gmail(sent: &Sent, typed: &str) -> String {
    let page = format!(
        "{}<div class=gmail_quote>{}<blockquote>{}</blockquote></div>",
        tagged(typed, "div"),
        tagged(&attribution(sent), "div"),
        sent.html_body()
    );
    multipart(
        "alternative",
        &[plain(&gmail_text(sent, typed)), html(&page)],
    )
}

fn android(sent: &Sent, typed: &str) -> String {
    let typed = wrap(typed, 76, "", "");
    let from = &sent.from;
    let quoted = wrap(&sent.text, 74, "> ", "");
    plain(&format!(
        "{typed}02.01.2027 09:14 пользователь \"Galloper\" <{from}>\nнаписал:\n\n{quoted}"
    ))
}

fn outlook(sent: &Sent, typed: &str) -> String {
    let signed = with_signature(typed);
    let headers = quoted_headers(sent);
    let text = format!("{signed}\n{headers}\n{}", sent.rebuilt());
    let page = format!(
        "{}<div>{}</div>{}",
        tagged(&signed, "p"),
        tagged(&headers, "div"),
        sent.html_body()
    );
    multipart("alternative", &[plain(&text), html(&page)])
}

fn outlook_plain(sent: &Sent, typed: &str) -> String {
    let signed = with_signature(typed);
    let headers = quoted_headers(sent);
    let text = format!(
        "{signed}\n-----Original Message-----\n{headers}\n{}",
        sent.text
    );
    plain(&wrap(&text, 76, "", ""))
}

fn outlook_german(sent: &Sent, typed: &str) -> String {
    let Sent { to, subject, .. } = sent;
    let from = sender(sent);
    let quoted = sent.rebuilt();
    plain(&format!(
        "{typed}\n________________________________\nVon: {from}\n\
         Gesendet: Samstag, 2. Januar 2027 09:14\nAn: {to}\nBetreff: {subject}\n\n\
         {quoted}"
    ))
}

fn yahoo(sent: &Sent, typed: &str) -> String {
    let from = sender(sent);
    let quoted = sent.rebuilt();
    plain(&format!(
        " {typed}\n    On Saturday, 2 January 2027 at 09:14:02 GMT, {from} wrote:  \
         \n \n {quoted}"
    ))
}

fn aol(sent: &Sent, typed: &str) -> String {
    let typed = tagged(typed, "div");
    let headers = tagged(&quoted_headers(sent), "div");
    let quoted = sent.html_body();
    html(&format!(
        "<font>{typed}<br>-----Original Message-----<br>{headers}</font>{quoted}"
    ))
}

fn zoho(sent: &Sent, typed: &str) -> String {
    let typed = tagged(typed, "div");
    let quoted = sent.html_body();
    html(&format!(
        "{typed}<div>---- On Sat, 02 Jan 2027 09:14:00 +0000 Galloper wrote \
         ----</div>{quoted}"
    ))
}

fn gmx(sent: &Sent, typed: &str) -> String {
    let Sent { from, subject, .. } = sent;
    let typed = tagged(typed, "div");
    let quoted = sent.html_body();
    html(&format!(
        "{typed}<div name=quote><b>Gesendet:</b> Samstag, 02. Januar 2027 um 09:14 \
         Uhr<br><b>Von:</b> {from}<br><b>Betreff:</b> {subject}</div>{quoted}"
    ))
}

/// It curls quotation marks, and puts in spaces that do not break.
fn iphone(sent: &Sent, typed: &str) -> String {
    let typed = typed
        .replace('"', "”")
        .replace('\'', "’")
        .replace(": ", ":\u{a0}");
    let typed = tagged(&typed, "div");
    let attribution = tagged(&attribution(sent), "div");
    let quoted = sent.html_body();
    html(&format!(
        "{typed}<div>Sent from my iPhone</div><blockquote \
         type=cite>{attribution}</blockquote><blockquote \
         type=cite>\u{feff}{quoted}</blockquote>"
    ))
}

/// Flowed text, with the reply below the quotation.
fn thunderbird(sent: &Sent, typed: &str) -> String {
    let quoted = wrap(&sent.text, 60, "> ", " ");
    let typed = wrap(typed, 72, "", " ");
    format!(
        "Content-Type: text/plain; charset=utf-8; format=flowed\n\n\
         On 02/01/2027 09:14, Galloper wrote:\n{quoted}\n{typed}\n-- \nSam\n"
    )
}

/// The reply is below a quotation that its writer has cut short.
fn mutt(sent: &Sent, typed: &str) -> String {
    let quoted: String = wrap(&sent.text, 80, "> ", "")
        .split_inclusive('\n')
        .take(6)
        .collect();
    plain(&format!("{}\n{quoted}\n{typed}", attribution(sent)))
}

/// A whole reply from the player that `sent` went to.
pub fn reply(sent: &Sent, body: &str, date: Timestamp) -> String {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let date = date.strftime("%a, %d %b %Y %H:%M:%S +0000");
    let Sent {
        from,
        to,
        subject,
        id,
        ..
    } = sent;
    format!(
        "From: Sam <{to}>\nTo: {from}\nSubject: Re: {subject}\nDate: {date}\n\
         Message-ID: <{serial}@client.example>\nIn-Reply-To: <{id}>\n\
         MIME-Version: 1.0\n{body}"
    )
}
