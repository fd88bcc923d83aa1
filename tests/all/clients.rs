//! Answers a mail in the shapes that real clients give a reply.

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
        let (from, to, subject, id) = (
            address(mail.from()),
            address(mail.to()),
            mail.subject().unwrap().to_owned(),
            mail.message_id().unwrap().to_owned(),
        );
        let (text, html) = (
            mail.body_text(0).unwrap().replace("\r\n", "\n"),
            mail.body_html(0).unwrap().into_owned(),
        );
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

    fn body(&self) -> &str {
        let start = self
            .html
            .find("<body")
            .map_or(0, |at| at + self.html[at..].find('>').unwrap() + 1);
        self.html[start..].split("</body>").next().unwrap()
    }

    /// The text that a client rebuilds from the HTML.
    pub fn rebuilt(&self) -> String {
        let mut text = String::new();
        for piece in self.body().replace(['\r', '\n'], " ").split('<') {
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

pub fn wrap(text: &str, width: usize, prefix: &str, soft: &str) -> String {
    let options = textwrap::Options::new(width).break_words(false);
    let line = |line| {
        textwrap::wrap(line, &options)
            .iter()
            .map(|piece| format!("{prefix}{piece}"))
            .collect::<Vec<_>>()
            .join(&format!("{soft}\n"))
            + "\n"
    };
    text.lines().map(line).collect()
}

fn tagged(text: &str, tag: &str) -> String {
    text.lines()
        .map(|line| {
            format!(
                "<{tag}>{}<br></{tag}>",
                line.replace('&', "&amp;").replace('<', "&lt;")
            )
        })
        .collect()
}

pub fn plain(text: &str) -> String {
    format!("Content-Type: text/plain; charset=utf-8\n\n{text}\n")
}

fn html(page: &str) -> String {
    format!("Content-Type: text/html; charset=utf-8\n\n<html><body>{page}</body></html>\n")
}

pub fn multipart(kind: &str, parts: &[String]) -> String {
    format!(
        "Content-Type: multipart/{kind}; boundary={kind}\n\n{}--{kind}--\n",
        parts
            .iter()
            .map(|part| format!("--{kind}\n{part}\n"))
            .collect::<String>()
    )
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
    let (from, to, subject, quoted) = (
        format!("Galloper <{}>", sent.from),
        &sent.to,
        &sent.subject,
        sent.body(),
    );
    let wrote = format!("On Sat, 2 Jan 2027 at 9:14\u{202f}AM {from} wrote:");
    let fields =
        format!("From: {from}\nSent: 02 January 2027 09:14\nTo: {to}\nSubject: {subject}\n");
    let gmail_text = format!(
        "{}\n{}\n{}",
        wrap(typed, 76, "", ""),
        wrap(&wrote, 70, "", ""),
        wrap(&sent.rebuilt(), 74, "> ", "")
    );
    let signed = format!(
        "{typed}\n\nRegards,\nSam Ford\n3 Mill Hill, London\nIf you hold this in error, please delete it.\n"
    );
    let both = |text: &str, page: String| multipart("alternative", &[plain(text), html(&page)]);
    match client {
        "gmail" => both(
            &gmail_text,
            format!(
                "{}<div class=gmail_quote>{}<blockquote>{quoted}</blockquote></div>",
                tagged(typed, "div"),
                tagged(&wrote, "div")
            ),
        ),
        "gmail-plain" => plain(&gmail_text),
        "android" => plain(&format!(
            "{}02.01.2027 09:14 пользователь \"Galloper\" <{}>\nнаписал:\n\n{}",
            wrap(typed, 76, "", ""),
            sent.from,
            wrap(&sent.text, 74, "> ", "")
        )),
        "outlook" => both(
            &format!("{signed}\n{fields}\n{}", sent.rebuilt()),
            format!(
                "{}<div>{}</div>{quoted}",
                tagged(&signed, "p"),
                tagged(&fields, "div")
            ),
        ),
        "outlook-plain" => plain(&wrap(
            &format!(
                "{signed}\n-----Original Message-----\n{fields}\n{}",
                sent.text
            ),
            76,
            "",
            "",
        )),
        "outlook-german" => plain(&format!(
            "{typed}\n________________________________\nVon: {from}\nGesendet: Samstag, 2. Januar 2027 09:14\nAn: {to}\nBetreff: {subject}\n\n{}",
            sent.rebuilt()
        )),
        "yahoo" => plain(&format!(
            " {typed}\n    On Saturday, 2 January 2027 at 09:14:02 GMT, {from} wrote:  \n \n {}",
            sent.rebuilt()
        )),
        "aol" => html(&format!(
            "<font>{}<br>-----Original Message-----<br>{}</font>{quoted}",
            tagged(typed, "div"),
            tagged(&fields, "div")
        )),
        "zoho" => html(&format!(
            "{}<div>---- On Sat, 02 Jan 2027 09:14:00 +0000 Galloper wrote ----</div>{quoted}",
            tagged(typed, "div")
        )),
        "gmx" => html(&format!(
            "{}<div name=quote><b>Gesendet:</b> Samstag, 02. Januar 2027 um 09:14 Uhr<br><b>Von:</b> {}<br><b>Betreff:</b> {subject}</div>{quoted}",
            tagged(typed, "div"),
            sent.from
        )),
        "iphone" => {
            let typed = typed
                .replace('"', "”")
                .replace('\'', "’")
                .replace(": ", ":\u{a0}");
            html(&format!(
                "{}<div>Sent from my iPhone</div><blockquote type=cite>{}</blockquote><blockquote type=cite>\u{feff}{quoted}</blockquote>",
                tagged(&typed, "div"),
                tagged(&wrote, "div")
            ))
        }
        "thunderbird" => format!(
            "Content-Type: text/plain; charset=utf-8; format=flowed\n\nOn 02/01/2027 09:14, Galloper wrote:\n{}\n{}\n-- \nSam\n",
            wrap(&sent.text, 60, "> ", " "),
            wrap(typed, 72, "", " ")
        ),
        "mutt" => plain(&format!(
            "{wrote}\n{}\n{typed}",
            wrap(&sent.text, 80, "> ", "")
                .lines()
                .take(6)
                .map(|line| format!("{line}\n"))
                .collect::<String>()
        )),
        _ => plain(typed),
    }
}

/// A whole reply from the player that `sent` went to.
pub fn reply(sent: &Sent, body: &str, date: Timestamp) -> String {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let (serial, date) = (
        SERIAL.fetch_add(1, Ordering::Relaxed),
        date.strftime("%a, %d %b %Y %H:%M:%S +0000"),
    );
    let Sent {
        from,
        to,
        subject,
        id,
        ..
    } = sent;
    format!(
        "From: Sam <{to}>\nTo: {from}\nSubject: Re: {subject}\nDate: {date}\nMessage-ID: <{serial}@client.example>\nIn-Reply-To: <{id}>\nMIME-Version: 1.0\n{body}"
    )
}
