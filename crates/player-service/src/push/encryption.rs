//! RFC 8291: a message that only the subscribed browser can read.

use ring::{
    aead::{AES_128_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral},
    error::Unspecified,
    hkdf::{HKDF_SHA256, Salt},
    rand::SystemRandom,
};

/// A message is one record, well under this size.
const RECORD_SIZE: u32 = 4096;
const LAST_RECORD: u8 = 2;

/// A shorter key is the start of this one.
fn derive(salt: &[u8], secret: &[u8], info: &[&[u8]]) -> Result<[u8; 32], Unspecified> {
    let mut key = [0; 32];
    Salt::new(HKDF_SHA256, salt)
        .extract(secret)
        .expand(info, HKDF_SHA256)?
        .fill(&mut key)?;
    Ok(key)
}

/// It fails if `browser_key` is no point of P-256.
pub fn encrypt(text: &str, browser_key: &[u8], auth_secret: &[u8]) -> Result<Vec<u8>, Unspecified> {
    let private_key = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new())?;
    let public_key = private_key.compute_public_key()?;
    let public_key = public_key.as_ref();
    let secret = agree_ephemeral(
        private_key,
        &UnparsedPublicKey::new(&ECDH_P256, browser_key),
        |shared| {
            derive(
                auth_secret,
                shared,
                &[b"WebPush: info\0", browser_key, public_key],
            )
        },
    )??;
    let salt = rand::random::<[u8; 16]>();
    let key = derive(&salt, &secret, &[b"Content-Encoding: aes128gcm\0"])?;
    let key = LessSafeKey::new(UnboundKey::new(
        &AES_128_GCM,
        &key[..AES_128_GCM.key_len()],
    )?);
    let nonce = derive(&salt, &secret, &[b"Content-Encoding: nonce\0"])?;
    let nonce = Nonce::try_assume_unique_for_key(&nonce[..NONCE_LEN])?;

    let mut record = [text.as_bytes(), &[LAST_RECORD]].concat();
    key.seal_in_place_append_tag(nonce, Aad::empty(), &mut record)?;
    Ok([
        &salt[..],
        &RECORD_SIZE.to_be_bytes(),
        &[public_key.len() as u8],
        public_key,
        &record,
    ]
    .concat())
}
