//! `cargo xtask`: the project's commands.

use std::process::ExitCode;
use std::thread;

use anyhow::{Result, anyhow, bail, ensure};
use xtask::addon::{self, Profile};
use xtask::files::{self, project_dir};
use xtask::godot::Godot;
use xtask::package::{Options, package_libraries};
use xtask::reference;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo [-- GODOT_ARGS]     Build the addon and run the sample
  editor [-- GODOT_ARGS]   Build the addon and open the sample in the editor
  build [--release]        Build the addon into godot_project/addons/buoyancy/
  package [OPTIONS]        Zip the addon for users, with a library for this platform
      --all                  for Windows, macOS, Linux on x86-64 and arm64, and the web instead
      --target NAME,...      for these: windows, macos, linux-x86_64, linux-arm64, web, android
      --trimmed-template     with second libraries for export templates that lack some classes
      --out FILE             to this file; the default is target/buoyancy.zip
  bench [GROUP]            Measure 1,000 bodies in Godot, and print the table; a group is edits, wakes,
                           holds, rigging or land
  docs                     Write docs/reference.md from the F1 help
  godot                    Print the path of the Godot that these commands use

Godot 4.4 or later is taken from $GODOT or PATH, or else fetched into your cache folder.";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Result<()> {
    match args {
        ["demo"] => launch(&[], &[])?,
        ["demo", "--", extra @ ..] => launch(&[], extra)?,
        ["editor"] => launch(&["--editor"], &[])?,
        ["editor", "--", extra @ ..] => launch(&["--editor"], extra)?,
        ["build"] => build(Profile::Debug)?,
        ["build", "--release"] => build(Profile::Release)?,
        ["package", options @ ..] => package(options)?,
        ["bench"] => xtask::bench::bench()?,
        ["bench", group] => xtask::bench::bench_group(group)?,
        ["docs"] => files::write(&reference::path(), reference::generate(&prepare()?, &project_dir())?)?,
        ["godot"] => println!("{}", Godot::find_or_fetch()?.path().display()),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command.\n\n{USAGE}", args.join(" ")),
    }
    Ok(())
}

fn build(profile: Profile) -> Result<()> {
    let folder = addon::build(profile, &project_dir())?;
    eprintln!("The addon is in {}", folder.display());
    Ok(())
}

fn package(options: &[&str]) -> Result<()> {
    let Options { libraries, out } = Options::parse(options)?;
    package_libraries(&libraries, &out)?;
    eprintln!("The addon is in {}", out.display());
    Ok(())
}

/// Makes the sample project ready to run.
fn prepare() -> Result<Godot> {
    let found = Godot::find()?;
    // A download leaves the processor idle, so the library is built meanwhile.
    #[allow(clippy::disallowed_methods)]
    let godot = thread::spawn(|| {
        let tell_at_once = |error: &_| eprintln!("warning: the sample cannot start. {error:#}");
        found.map_or_else(Godot::fetch, Ok).inspect_err(tell_at_once)
    });
    eprintln!("Building the addon. The first time, that takes a few minutes.");
    let built = addon::build(Profile::Debug, &project_dir());
    let godot = godot.join().map_err(|_| anyhow!("fetching Godot panicked"))??;
    built?;
    eprintln!("Importing the sample");
    godot.import(&project_dir())?;
    Ok(godot)
}

fn launch(mode: &[&str], extra: &[&str]) -> Result<()> {
    let status = prepare()?.command(&project_dir()).args(mode).args(extra).status()?;
    ensure!(status.success(), "Godot ended with {status}");
    Ok(())
}
