//! Runs a script, as far at a time as its caller likes.

use anyhow::{Context, Result, ensure};

use super::{Command, Script};
use crate::action::Millis;
use crate::failure::Unmet;
use crate::panel_text;
use crate::rig::Rig;

/// A script and how far it has got.
pub(crate) struct Player {
    script: Script,
    next: usize,
}

impl Player {
    pub(crate) fn new(script: Script) -> Self {
        Self { script, next: 0 }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.next == self.script.steps.len()
    }

    /// Does everything that comes up to `time`. Errors start with the script's name and line.
    pub(crate) fn run_to(&mut self, rig: &mut Rig, time: Millis) -> Result<()> {
        while let Some(step) = self.script.steps.get(self.next) {
            let place = || format!("{}, line {}", self.script.name, step.line);
            if !perform(&step.command, rig, time).with_context(place)? {
                return Ok(());
            }
            self.next += 1;
        }
        let name = &self.script.name;
        ensure!(
            !rig.awaits_write(),
            Unmet(format!(
                "{name} ended before the write that was to cut the power"
            ))
        );
        Ok(())
    }
}

/// Says whether the command is done.
fn perform(command: &Command, rig: &mut Rig, limit: Millis) -> Result<bool> {
    let (now, panel) = (rig.now(), rig.panel());
    let camera = &mut rig.instruments.camera;
    match command {
        Command::RunTo(time) => rig.run_to(limit.min(*time))?,
        Command::Act(action) => rig.apply(action)?,
        Command::Expect(expectation) => expectation.check(rig)?,
        Command::Show => rig.console.print(&(panel_text::describe(&panel) + "\n"))?,
        Command::Screenshot(path) => camera.photograph(&panel, path)?,
        Command::StartGif(path) => camera.start_filming(now, &panel, path)?,
        Command::StopGif => drop(camera.stop_filming(now, &panel)?),
    }
    if rig.processor().is_ours()
        && let Some(fault) = rig.take_fault()
    {
        let panel = panel_text::describe(&rig.panel());
        return Err(Unmet(format!("a model complains: {fault}\n{}", panel.trim_end())).into());
    }
    rig.warn_of_faults();
    Ok(!matches!(command, Command::RunTo(time) if rig.now() < *time))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::failure::exit_status;
    use crate::script::parse::parse;

    #[test]
    fn a_complaint_about_our_own_firmware_fails_the_script() {
        let mut rig = Rig::blank();
        let mut player = Player::new(parse("s", "wait 10\nwait 10\nwait 10").unwrap());
        player.run_to(&mut rig, 15).unwrap();
        rig.hardware().complain("WS2801", "too fast");
        let error = player.run_to(&mut rig, 30).unwrap_err();
        assert_eq!(exit_status(&error), 1);
        assert!(format!("{error:#}").starts_with("s, line 2: a model complains: WS2801: too fast"));
    }

    #[test]
    fn overshoot_does_not_add_up() {
        let (mut chopped, mut whole) = (Rig::blank(), Rig::blank());
        let script = parse("s", &"wait 1\n".repeat(3000)).unwrap();
        Player::new(script)
            .run_to(&mut chopped, Millis::MAX)
            .unwrap();
        whole.run_to(3000).unwrap();
        assert_eq!(chopped.hardware().now(), whole.hardware().now());
    }
}
