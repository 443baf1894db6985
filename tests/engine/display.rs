//! A screen for the rendered tests: the desktop, or on Linux without one, a virtual display.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The virtual display's server and number, if one was needed.
pub struct Display(Option<(Child, String)>);

impl Display {
    pub fn open() -> Result<Self> {
        let has = |variable: &str| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
        if !cfg!(target_os = "linux") || has("DISPLAY") || has("WAYLAND_DISPLAY") {
            return Ok(Self(None));
        }
        let program = xtask::godot::debian_packages().map_or("Xvfb".into(), |folder| folder.join("bin/Xvfb"));
        let mut server = Command::new(program)
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("the rendered tests need a display; run them on a desktop, or install Xvfb")?;
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().context("Xvfb has no output")?).read_line(&mut number)?;
        let display = Self(Some((server, format!(":{}", number.trim()))));
        ensure!(!number.trim().is_empty(), "Xvfb did not start");
        Ok(display)
    }

    pub fn use_for(&self, command: &mut Command) {
        if let Some((_, name)) = &self.0 {
            // Mesa's software renderer would take every core from the cases that run beside it.
            command.env("DISPLAY", name).env("LP_NUM_THREADS", "1");
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some((server, _)) = &mut self.0 {
            server.kill().and_then(|()| server.wait()).ok();
        }
    }
}
