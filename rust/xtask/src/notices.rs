//! The licences of the crates that are compiled into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::addon;

const PREFACE: &str = "\
The library in bin/ contains the Rust standard library (MIT OR Apache-2.0) and the crates below,
unchanged. The source code of each is at the address given. Their licence texts follow the list.
";

/// Each crate with its licence and its source, then each distinct licence file once.
pub fn collect() -> Result<String> {
    let tree = cargo_output(&[
        "tree",
        "--package",
        "buoyancy-godot",
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
    ])?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let version = cargo_output(&["--version", "--verbose"])?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo names no host")?;
    let metadata: Value =
        serde_json::from_str(&cargo_output(&["metadata", "--format-version=1", "--filter-platform", host])?)?;

    let (mut text, mut licences) = (format!("{PREFACE}\n"), BTreeMap::<String, Vec<&str>>::new());
    for package in
        metadata["packages"].as_array().into_iter().flatten().filter(|package| !package["source"].is_null())
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        if !linked.contains(&vec![field("name"), &format!("v{}", field("version"))]) {
            continue;
        }
        writeln!(
            text,
            "{} {} ({}) {}",
            field("name"),
            field("version"),
            field("license"),
            field("repository")
        )?;
        for entry in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            if ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start))
                && entry.path().is_file()
            {
                let licence = String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', "");
                licences.entry(licence.trim().to_owned()).or_default().push(field("name"));
            }
        }
    }
    text += "\nThe godot crates are under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n";
    for (licence, crates) in licences {
        write!(text, "\n{}\n{}\n\n{licence}\n", "=".repeat(80), crates.join(", "))?;
    }
    Ok(text)
}

fn cargo_output(arguments: &[&str]) -> Result<String> {
    let output = addon::cargo().args(arguments).output()?;
    ensure!(
        output.status.success(),
        "cargo {} failed: {}",
        arguments[0],
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
