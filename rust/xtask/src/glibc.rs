//! Linking against an old glibc, so that the Linux library loads on old distributions.

use std::env;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use object::Endianness;
use object::read::elf::ElfFile64;

use crate::addon;
use crate::files::locked_cache;

/// That of Debian 11, Ubuntu 20.04 and Steam's runtime 3.
pub const OLDEST: (u32, u32) = (2, 31);
/// Both are published on PyPI by their makers.
const PACKAGES: [&str; 2] = ["cargo-zigbuild==0.20.*", "ziglang==0.14.*"];

/// `cargo zigbuild`, which is fetched into the user's cache folder unless it is installed.
pub(crate) fn zigbuild() -> Result<Command> {
    let mut command = addon::cargo();
    command.arg("zigbuild");
    let succeeds =
        |command: &mut Command| command.stdout(Stdio::null()).status().is_ok_and(|status| status.success());
    if succeeds(Command::new("cargo-zigbuild").arg("--version")) {
        return Ok(command);
    }
    let (cache, _lock) = locked_cache()?;
    let bin = cache.join("zigbuild/bin");
    if !bin.join("cargo-zigbuild").is_file() {
        eprintln!("Fetching cargo-zigbuild into {}", cache.display());
        let fetched = succeeds(Command::new("python3").args(["-m", "venv"]).arg(cache.join("zigbuild")))
            && succeeds(
                Command::new(bin.join("pip")).args(["install", "--disable-pip-version-check"]).args(PACKAGES),
            );
        ensure!(fetched, "cargo-zigbuild could not be fetched. Install it and Zig, or Python 3 with venv");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
    Ok(command)
}

/// The newest glibc version that an ELF library's symbols ask for.
pub fn newest_needed(library: &[u8]) -> Result<(u32, u32)> {
    let file = ElfFile64::<Endianness>::parse(library)?;
    let (endian, sections) = (file.endian(), file.elf_section_table());
    let (mut needs, link) =
        sections.gnu_verneed(endian, library)?.context("the library has no symbol versions")?;
    let (strings, mut newest) = (sections.strings(endian, library, link)?, None);
    while let Some((_, mut versions)) = needs.next()? {
        while let Some(version) = versions.next()? {
            let name = String::from_utf8_lossy(version.name(endian, strings)?);
            if let Some(number) = name.strip_prefix("GLIBC_") {
                let mut parts = number.split('.').map(|part| part.parse().unwrap_or(u32::MAX));
                newest = newest.max(Some((parts.next().unwrap_or(0), parts.next().unwrap_or(0))));
            }
        }
    }
    newest.context("the library does not use glibc")
}
