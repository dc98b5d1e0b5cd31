//! Chooses the view and runs the box in it.

use anyhow::{Result, bail, ensure};

use crate::action::Millis;
use crate::cli::Options;
use crate::console::say;
use crate::failure::Interrupted;
use crate::live::Session;
use crate::rig::Rig;
use crate::script::{Player, Script};
use crate::setup::Setup;
use crate::stop::StopRequest;
use crate::terminal;

/// How much a script runs between two looks for a signal.
const SCRIPT_STRIDE: Millis = 500;

enum View {
    None,
    Terminal,
    #[cfg(feature = "window")]
    Window(Box<crate::window::Window>),
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let script = options.script.as_deref().map(Script::load).transpose()?;
    let setup = Setup::check(options, script.as_ref().map(|script| &script.start))?;
    let view = choose_view(options)?;
    let stop = StopRequest::catch_signals()?;
    let mut rig = setup.start(options)?;
    let outcome = drive(view, &mut rig, script.map(Player::new), &stop);
    outcome.and(rig.finish())
}

fn drive(view: View, rig: &mut Rig, player: Option<Player>, stop: &StopRequest) -> Result<()> {
    if let Some(port) = &rig.instruments.port {
        say(&format!("Serial port: {}", port.names().join(", ")));
    }
    // A client on the serial port lives in real time, and so must a script that it talks to.
    let player = match (player, &view, &rig.instruments.port) {
        (Some(player), View::None, None) => return play(player, rig, stop),
        (player, ..) => player,
    };
    let mut session = Session::new(rig, player, stop);
    match view {
        View::None => serve(&mut session),
        View::Terminal => terminal::show(&mut session),
        #[cfg(feature = "window")]
        View::Window(window) => window.show(&mut session),
    }?;
    ensure!(!session.has_script_left(), Interrupted);
    Ok(())
}

fn choose_view(options: &Options) -> Result<View> {
    if options.terminal {
        ensure!(
            terminal::is_available(),
            "--terminal needs a terminal; try --headless"
        );
        return Ok(View::Terminal);
    }
    if options.headless || (options.script.is_some() && !options.window) {
        return Ok(View::None);
    }
    match open_window(options) {
        Ok(view) => Ok(view),
        Err(error) if options.window => Err(error.context("cannot open a window")),
        Err(error) if terminal::is_available() => {
            say(&format!(
                "No window ({error:#}), so the box is shown in the terminal."
            ));
            Ok(View::Terminal)
        }
        Err(error) => bail!("there is neither a window ({error:#}) nor a terminal; try --headless"),
    }
}

#[cfg(feature = "window")]
fn open_window(options: &Options) -> Result<View> {
    let window = crate::window::Window::open(options.scale.unwrap_or_default())?;
    Ok(View::Window(Box::new(window)))
}

#[cfg(not(feature = "window"))]
fn open_window(_: &Options) -> Result<View> {
    bail!("built without the feature `window`")
}

/// Runs a script as fast as it goes.
fn play(mut player: Player, rig: &mut Rig, stop: &StopRequest) -> Result<()> {
    while !player.is_finished() {
        ensure!(!stop.is_made(), Interrupted);
        let time = rig.now() + SCRIPT_STRIDE;
        player.run_to(rig, time)?;
        if rig.now() < time && !player.is_finished() {
            // A debugger has the chip stopped.
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
    Ok(())
}

/// Runs in real time with nothing to see.
fn serve(session: &mut Session<'_>) -> Result<()> {
    while session.keep_up()? {
        std::thread::sleep(session.nap());
    }
    Ok(())
}
