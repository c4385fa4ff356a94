//! Pairing: a code that only the user sees is traded, once, for a token that one origin can use.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::error::BridgeError;
use crate::secret::{secret, sha256};

const CODE_LIFE: Duration = Duration::from_secs(10 * 60);
pub(super) const TOKEN_LIFE: Duration = Duration::from_secs(60 * 60);
/// This many wrong codes within [`ATTEMPT_WINDOW`] close pairing until the oldest is past it.
const MOST_WRONG_CODES: usize = 5;
const ATTEMPT_WINDOW: Duration = Duration::from_secs(60);

/// Whom a token was given to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Holder {
    pub origin: String,
    pub plugin: String,
}

pub(super) struct Pairing {
    code: String,
    code_expires: Instant,
    wrong_codes: Vec<Instant>,
    /// By the token's hash, with when it expires.
    tokens: HashMap<String, (Holder, Instant)>,
}

impl Pairing {
    pub fn new(now: Instant) -> io::Result<Self> {
        let (wrong_codes, tokens) = Default::default();
        Ok(Self { code: secret::<16>()?, code_expires: now + CODE_LIFE, wrong_codes, tokens })
    }

    /// Hosts find the code by this exact line.
    pub fn announce(&self, reason: &str) {
        let code = &self.code;
        let line =
            format!("writing-mcp-host-bridge pairing code: {code} ({reason}; valid 10 min)\n");
        _ = io::stderr().write_all(line.as_bytes());
    }

    pub fn pair(
        &mut self,
        code: &str,
        holder: Holder,
        now: Instant,
    ) -> Result<String, BridgeError> {
        self.wrong_codes.retain(|&at| now < at + ATTEMPT_WINDOW);
        if self.wrong_codes.len() >= MOST_WRONG_CODES {
            return Err(BridgeError::PairingLimited);
        }
        if sha256(code) != sha256(&self.code) {
            self.wrong_codes.push(now);
            return Err(BridgeError::PairingWrong);
        }
        if now >= self.code_expires {
            self.renew("expired", now)?;
            return Err(BridgeError::PairingExpired);
        }
        let token = secret::<32>()?;
        self.renew("paired", now)?;
        self.tokens.insert(sha256(&token), (holder, now + TOKEN_LIFE));
        Ok(token)
    }

    pub fn unpair(&mut self, token: &str, now: Instant) -> io::Result<bool> {
        let revoked = self.tokens.remove(&sha256(token)).is_some();
        self.renew("unpaired", now).map(|()| revoked)
    }

    pub fn holder(&self, token: &str, origin: &str, now: Instant) -> Option<Holder> {
        let (holder, expires) = self.tokens.get(&sha256(token))?;
        (now < *expires && holder.origin == origin).then(|| holder.clone())
    }

    /// Ends the tokens that have expired and those of revoked plugins.
    pub fn sweep(&mut self, is_revoked: impl Fn(&str) -> bool, now: Instant) {
        self.tokens.retain(|_, (holder, expires)| now < *expires && !is_revoked(&holder.plugin));
    }

    pub fn is_paired(&self) -> bool {
        !self.tokens.is_empty()
    }

    fn renew(&mut self, reason: &str, now: Instant) -> io::Result<()> {
        (self.code, self.code_expires) = (secret::<16>()?, now + CODE_LIFE);
        self.announce(reason);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holder() -> Holder {
        Holder { origin: "http://localhost:1111".into(), plugin: "storyforge".into() }
    }

    #[test]
    fn codes_and_tokens_expire() {
        let start = Instant::now();
        let mut pairing = Pairing::new(start).unwrap();
        let (first, late) = (pairing.code.clone(), start + CODE_LIFE);
        assert!(matches!(pairing.pair(&first, holder(), late), Err(BridgeError::PairingExpired)));
        assert!(matches!(pairing.pair(&first, holder(), late), Err(BridgeError::PairingWrong)));
        let token = pairing.pair(&pairing.code.clone(), holder(), late).unwrap();
        assert_eq!(pairing.holder(&token, &holder().origin, late + TOKEN_LIFE / 2), Some(holder()));
        assert_eq!(pairing.holder(&token, &holder().origin, late + TOKEN_LIFE), None);
    }

    #[test]
    fn wrong_codes_close_pairing_for_a_minute() {
        let start = Instant::now();
        let mut pairing = Pairing::new(start).unwrap();
        let code = pairing.code.clone();
        (0..MOST_WRONG_CODES).for_each(|_| drop(pairing.pair("wrong", holder(), start)));
        assert!(matches!(pairing.pair(&code, holder(), start), Err(BridgeError::PairingLimited)));
        assert!(pairing.pair(&code, holder(), start + ATTEMPT_WINDOW).is_ok());
    }
}
