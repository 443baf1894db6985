//! Judges a case by what Godot printed, since its exit code ignores script errors, panics and leaks.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::settings;
use crate::stage::{Stage, run};

/// Said by Godot about the virtual display, the software renderer and busy cores, not about the project.
const ABOUT_THE_MACHINE: [&str; 4] = ["V-Sync", "XIM", "root/superuser", "job system exceeded"];

pub fn judge(log: &str) -> Result<()> {
    judge_messages(log)?;
    let checks = log.lines().find_map(|line| line.strip_prefix("CHECKS: ")?.trim().parse::<u32>().ok());
    ensure!(checks.is_some_and(|count| count > 0), "it checked nothing\n{}", excerpt(log));
    Ok(())
}

/// Each message that the case expects must be printed exactly once, and no other at all.
pub fn judge_messages(log: &str) -> Result<()> {
    let mut messages: Vec<&str> = log
        .lines()
        .filter(|line| {
            !line.starts_with("EXPECT: ")
                && !line.starts_with("ALLOW: ")
                && !ABOUT_THE_MACHINE.iter().any(|text| line.contains(text))
        })
        .filter(|line| {
            ["ERROR:", "WARNING:", "FAILED:", "panicked", "leaked"].iter().any(|word| line.contains(word))
        })
        .collect();
    for expected in log.lines().filter_map(|line| line.strip_prefix("EXPECT: ")) {
        match messages.iter().position(|message| says(message, expected)) {
            Some(index) => messages.remove(index),
            None => bail!("no message says \"{expected}\"\n{}", excerpt(log)),
        };
    }
    let allowed: Vec<&str> = log.lines().filter_map(|line| line.strip_prefix("ALLOW: ")).collect();
    let mut seen = HashSet::new();
    messages.retain(|message| {
        message.starts_with("FAILED")
            || !allowed.iter().any(|parts| says(message, parts))
            || !seen.insert(*message)
    });
    ensure!(
        messages.is_empty(),
        "{} unexpected messages:\n{}\nThe log begins:\n{}",
        messages.len(),
        excerpt(&messages.join("\n")),
        excerpt(log)
    );
    Ok(())
}

fn says(message: &str, parts: &str) -> bool {
    parts.trim().split(" & ").all(|part| message.contains(part))
}

pub fn excerpt(log: &str) -> String {
    let lines = log.lines().filter(|line| {
        !line.trim().is_empty()
            && !["MEASURED: ", "ALLOW: ", "[", "Initialize"].iter().any(|start| line.starts_with(start))
    });
    lines.take(40).collect::<Vec<_>>().join("\n")
}

/// Runs cases that are wrong on purpose.
pub fn catches_each_kind_of_failure(stage: &Stage) -> Result<()> {
    let setting = &settings()[0];
    for (case, sign) in [
        ("false_check", "FAILED:"),
        ("script_error", "SCRIPT ERROR"),
        ("leak", "leaked"),
        ("no_checks", "checked nothing"),
        ("repeated_message", "1 unexpected"),
        ("missing_message", "no message says"),
        ("hang", "timed out"),
    ] {
        let limit = Duration::from_secs(if case == "hang" { 1 } else { 60 });
        let outcome =
            run(stage.command(setting, "support/faulty_cases.gd", case)?, limit).and_then(|log| judge(&log));
        let caught = outcome.as_ref().is_err_and(|error| error.to_string().contains(sign));
        ensure!(caught, "{case} gave {outcome:?}");
    }
    Ok(())
}
