//! One request at a time, repeated until it is answered.

use std::time::Duration;

use firmware_core::protocol::{
    Decoder, ErrorCode, Greeting, PanelState, Reply, Request, Status, VERSION,
};
use firmware_core::{Board, Frame, Profile};

use super::{LinkError, Transport};

/// Opening the port may reset the box, and its bootloader can keep it deaf for 3 s.
const PROBE_PATIENCE: Duration = Duration::from_millis(4500);
/// Few enough probes to fit the box's receive ring while it is busy with its slowest request.
const PROBE_INTERVAL: Duration = Duration::from_millis(100);
/// Two frames on the wire, an adapter's delay, and a save that the box may be in the middle of.
const READ_TIMEOUT: Duration = Duration::from_millis(400);
/// The same, and the request's own EEPROM writes.
const WRITE_TIMEOUT: Duration = Duration::from_millis(750);
/// For one request with all its retries.
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);

/// The sequence number of the probe, and of the box's complaints about damaged frames.
const PROBE: u8 = 0;

/// A box that has greeted us.
pub struct Client<T> {
    line: Line<T>,
    greeting: Greeting,
    sequence: u8,
}

impl<T: Transport> Client<T> {
    /// Probes until the box answers. Nothing but the probe is sent before that.
    pub fn connect(transport: T) -> Result<Self, LinkError> {
        let mut line = Line {
            transport,
            decoder: Decoder::new(),
            awaited: None,
            answer: None,
        };
        let greeting = line.probe()?.ok_or(LinkError::NoAnswer)?;
        Ok(Self {
            line,
            greeting,
            sequence: PROBE,
        })
    }

    /// What the box said of itself.
    pub fn greeting(&self) -> Greeting {
        self.greeting
    }

    /// The line to the box.
    pub fn transport(&mut self) -> &mut T {
        &mut self.line.transport
    }

    /// The body of the reply to `request`.
    pub(super) fn request(&mut self, request: Request) -> Result<Vec<u8>, LinkError> {
        let timeout = match request {
            Request::Write { .. } | Request::Commit { .. } | Request::SetProfile(_) => {
                WRITE_TIMEOUT
            }
            _ => READ_TIMEOUT,
        };
        self.next_sequence();
        let line = &mut self.line;
        line.awaited = Some((self.sequence, request.command()));
        line.answer = None;
        let give_up = line.transport.now() + REQUEST_PATIENCE;
        while line.transport.now() < give_up {
            line.send(request, self.sequence)?;
            let deadline = line.transport.now() + timeout;
            while line.answer.is_none() && line.transport.now() < deadline {
                if line.listen(deadline)?.damage {
                    break;
                }
            }
            // After silence the box may be in its bootloader. After damage it may be at work on
            // the request all the same, with no room for a repeat. Its greeting settles both.
            if line.answer.is_none() && line.probe()?.is_none() && line.answer.is_none() {
                return Err(LinkError::FellSilent);
            }
            if let Some(answer) = line.answer.take() {
                return answer.map_err(LinkError::Refused);
            }
        }
        Err(LinkError::TooNoisy)
    }

    /// From 1 to 255 and round again: 0 is [`PROBE`].
    fn next_sequence(&mut self) {
        self.sequence = self.sequence % u8::MAX + 1;
    }

    pub(crate) fn status(&mut self) -> Result<Status, LinkError> {
        Status::parse(&self.request(Request::Status)?).ok_or(LinkError::BadReply)
    }

    pub(crate) fn profile(&mut self) -> Result<Profile, LinkError> {
        let body = self.request(Request::GetProfile)?;
        let bytes = body.first_chunk().ok_or(LinkError::BadReply)?;
        Ok(Profile::from_bytes(*bytes))
    }

    pub(crate) fn panel(&mut self) -> Result<PanelState, LinkError> {
        PanelState::parse(&self.request(Request::GetPanel)?).ok_or(LinkError::BadReply)
    }

    pub(crate) fn hold(&mut self, buttons: Board) -> Result<(), LinkError> {
        self.request(Request::Hold(buttons)).map(drop)
    }

    pub(crate) fn show(&mut self, frame: &Frame) -> Result<(), LinkError> {
        self.request(Request::Show(&frame.to_bytes())).map(drop)
    }

    /// Gives the box back to its player. Sent once and not waited for, so that leaving never takes
    /// long: if it is lost, the box takes itself back a moment later.
    pub(crate) fn release(&mut self) {
        self.next_sequence();
        self.line.send(Request::Release, self.sequence).ok();
    }
}

/// The transport, and what has been heard on it.
struct Line<T> {
    transport: T,
    decoder: Decoder,
    /// The sequence number and command of the request in flight.
    awaited: Option<(u8, u8)>,
    answer: Option<Result<Vec<u8>, ErrorCode>>,
}

/// What one read brought besides an answer.
#[derive(Default)]
struct Heard {
    greeting: Option<Greeting>,
    damage: bool,
}

impl<T: Transport> Line<T> {
    fn send(&mut self, request: Request, sequence: u8) -> Result<(), LinkError> {
        let wire: Vec<u8> = request.to_packet(sequence).into_wire().collect();
        Ok(self.transport.send(&wire)?)
    }

    fn probe(&mut self) -> Result<Option<Greeting>, LinkError> {
        let give_up = self.transport.now() + PROBE_PATIENCE;
        while self.transport.now() < give_up {
            self.send(Request::Hello, PROBE)?;
            let deadline = self.transport.now() + PROBE_INTERVAL;
            while self.transport.now() < deadline {
                match self.listen(deadline)?.greeting {
                    Some(greeting) if greeting.protocol == VERSION => return Ok(Some(greeting)),
                    Some(greeting) => return Err(LinkError::OtherProtocol(greeting.protocol)),
                    None => {}
                }
            }
        }
        Ok(None)
    }

    /// Reads once. Replies to earlier requests, and our own frames echoed, are passed over.
    fn listen(&mut self, deadline: Duration) -> Result<Heard, LinkError> {
        let mut buffer = [0; 256];
        let timeout = deadline.saturating_sub(self.transport.now());
        let len = self.transport.receive(&mut buffer, timeout)?;
        let mut heard = Heard::default();
        for &byte in &buffer[..len] {
            let reply = match self.decoder.push(byte) {
                Some(Ok(())) => Reply::parse(self.decoder.packet()),
                Some(Err(_)) => Some((PROBE, Reply::Refused(ErrorCode::GARBLED))),
                None => None,
            };
            match reply {
                Some((PROBE, Reply::Refused(_))) => heard.damage = true,
                Some((PROBE, Reply::Done { body, .. })) => {
                    heard.greeting = Greeting::parse(body).or(heard.greeting);
                }
                Some((sequence, Reply::Done { command, body }))
                    if self.awaited == Some((sequence, command)) =>
                {
                    self.answer = Some(Ok(body.to_vec()));
                }
                Some((sequence, Reply::Refused(code)))
                    if self.awaited.is_some_and(|(ours, _)| ours == sequence) =>
                {
                    self.answer = Some(Err(code));
                }
                _ => {}
            }
        }
        Ok(heard)
    }
}
