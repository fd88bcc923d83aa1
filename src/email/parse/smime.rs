//! Takes a message out of an opaque S/MIME signature (RFC 5652, section 5).
//!
//! The signature is not checked: it is the reply key that shows who wrote.

use yasna::{ASN1Result, BERReader, Tag};

/// The object identifier of the signed-data content type.
const SIGNED_DATA: [u64; 7] = [1, 2, 840, 113549, 1, 7, 2];

/// `None` if it is encrypted, or not S/MIME at all.
pub fn signed_content(bytes: &[u8]) -> Option<Vec<u8>> {
    yasna::parse_ber(bytes, read_content_info).ok().flatten()
}

fn read_content_info(reader: BERReader) -> ASN1Result<Option<Vec<u8>>> {
    reader.read_sequence(|fields| {
        let content_type = fields.next().read_oid()?;
        if *content_type.components() != SIGNED_DATA {
            return Ok(None);
        }
        let content = fields
            .next()
            .read_tagged(Tag::context(0), read_signed_data)?;
        Ok(Some(content))
    })
}

fn read_signed_data(reader: BERReader) -> ASN1Result<Vec<u8>> {
    reader.read_sequence(|fields| {
        let _version = fields.next().read_der()?;
        let _digest_algorithms = fields.next().read_der()?;
        let content = fields.next().read_sequence(|encapsulated| {
            let _content_type = encapsulated.next().read_oid()?;
            encapsulated
                .next()
                .read_tagged(Tag::context(0), |content| content.read_bytes())
        })?;
        // The certificates and signatures follow.
        while fields.read_optional(|rest| rest.read_der())?.is_some() {}
        Ok(content)
    })
}
