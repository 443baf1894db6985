//! `cargo xtask`: the project's commands.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use xtask::addon::{self, Profile};
use xtask::files::{self, project_dir, workspace_dir};
use xtask::godot::Godot;
use xtask::reference;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo [-- GODOT_ARGS]     Build the addon and run the sample
  editor [-- GODOT_ARGS]   Build the addon and open the sample in the editor
  build [--release]        Build the addon into godot_project/addons/buoyancy/
  package [--out FILE]     Zip the addon for users; the default is target/buoyancy.zip
  bench                    Measure 1,000 bodies in Godot, and print the table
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
        ["package"] => package(&workspace_dir().join("target/buoyancy.zip"))?,
        ["package", "--out", file] => package(Path::new(file))?,
        ["bench"] => xtask::bench::bench()?,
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

fn package(out: &Path) -> Result<()> {
    xtask::package::package(out)?;
    eprintln!("The addon is in {}", out.display());
    Ok(())
}

/// Makes the sample project ready to run.
fn prepare() -> Result<Godot> {
    let godot = Godot::find_or_fetch()?;
    addon::build(Profile::Debug, &project_dir())?;
    godot.import(&project_dir())?;
    Ok(godot)
}

fn launch(mode: &[&str], extra: &[&str]) -> Result<()> {
    let status = prepare()?.command(&project_dir()).args(mode).args(extra).status()?;
    ensure!(status.success(), "Godot ended with {status}");
    Ok(())
}
