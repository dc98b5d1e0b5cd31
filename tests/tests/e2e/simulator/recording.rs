//! `--record`.

use end_to_end::{Sandbox, Terminal, workspace_root};

use super::{run_script, terminate};

#[test]
fn a_session_with_an_upload_and_faults_replays_to_the_same_wires() {
    let sandbox = Sandbox::default();
    sandbox.write("first.txt", "0x1234\n");
    sandbox.write("second.txt", "0xF00F\n");
    let upload = |file| {
        sandbox
            .host_tool(&["--port", "port", "upload-levels", file])
            .exits(0)
    };
    let mut earlier = sandbox.serve(&[]);
    upload("first.txt");
    assert_eq!(terminate(&mut earlier), Some(0));

    let args = [
        "--serial", "port", "--record", "session", "--trace", "live.vcd",
    ];
    let mut terminal = Terminal::start(sandbox.command("simulator", &args), 80, 24);
    terminal.wait_for("[MENU");
    // F5 is chatter, and F2 a reset.
    terminal.send("\x1b[15~1w");
    terminal.wait_for("01/");
    terminal.send("\x1bOQ");
    upload("second.txt");
    terminal.wait_for("[MENU");
    terminal.send("1hq");
    terminal.wait_for("[PAUSE");
    terminal.send("\x03");
    assert_eq!(terminal.wait_for_exit(), Some(0));

    let session = String::from_utf8(sandbox.read("session")).unwrap();
    for line in [
        "\nseed ",
        "\neeprom 0",
        "\nbounce 10\n",
        "\ndown B2\n",
        "\nreset\n",
        "\nsend ",
        "\nexpect lit ",
    ] {
        assert!(session.contains(line), "no {line:?} in\n{session}");
    }
    run_script(&sandbox, &session, &["--trace", "replay.vcd"]).exits(0);
    assert!(sandbox.read("live.vcd") == sandbox.read("replay.vcd"));
    run_script(&sandbox, &session.replace("down A2", "up A2"), &[]).exits(1);
}

#[test]
fn each_run_without_a_script_has_a_fresh_seed() {
    let sandbox = Sandbox::default();
    let seed = || {
        terminate(&mut sandbox.serve(&["--record", "log"]));
        let log = String::from_utf8(sandbox.read("log")).unwrap();
        log.lines()
            .find(|line| line.starts_with("seed"))
            .unwrap()
            .to_owned()
    };
    assert_ne!(seed(), seed());
}

#[test]
fn a_recording_made_by_the_first_release_still_replays() {
    let recording = workspace_root().join("tests/fixtures/recording.script");
    Sandbox::default()
        .simulator(&["--script", recording.to_str().unwrap()])
        .exits(0);
}
