//! The written class reference, made from the F1 help.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};
use serde_json::Value;

use crate::files::workspace_dir;
use crate::godot::Godot;

const PREFACE: &str = "# Class reference

This is the editor's F1 help. `cargo xtask docs` writes it from the comments in `rust/extension`.
";
/// Each heading, and the tag of its entries in Godot's class XML.
const SECTIONS: [(&str, &str); 4] =
    [("Properties", "member"), ("Methods", "method"), ("Signals", "signal"), ("Constants", "constant")];

/// Where it is kept.
pub fn path() -> PathBuf {
    workspace_dir().join("docs/reference.md")
}

/// Asks the library in an imported copy of the sample project. A public class or member without
/// help is an error.
pub fn generate(godot: &Godot, project: &Path) -> Result<String> {
    let output =
        godot.command(project).args(["--headless", "--script", "tests/support/print_help.gd"]).output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let line = log
        .lines()
        .find_map(|line| line.strip_prefix("HELP: "))
        .with_context(|| format!("no help in:\n{log}"))?;
    markdown(&serde_json::from_str(line)?)
}

/// `help` has `classes`, which maps each to its members' signatures, and `pages` of class XML.
pub fn markdown(help: &Value) -> Result<String> {
    let pages = help["pages"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let pages = pages.map(|page| Document::parse(page.trim())).collect::<Result<Vec<_>, _>>()?;
    let mut text = PREFACE.to_owned();
    let classes =
        help["classes"].as_object().filter(|classes| !classes.is_empty()).context("there are no classes")?;
    writeln!(
        text,
        "\n{}",
        classes
            .keys()
            .map(|class| format!("[{class}](#{})", class.to_lowercase()))
            .collect::<Vec<_>>()
            .join(" · ")
    )?;
    for (class, members) in classes {
        let page =
            pages.iter().map(Document::root_element).find(|page| page.attribute("name") == Some(class));
        let page = page.with_context(|| format!("{class} has no help"))?;
        let summary = ["brief_description", "description"]
            .map(|tag| page.children().find(|node| node.has_tag_name(tag)));
        let [brief, long] = summary.map(|node| node.map(prose).unwrap_or_default());
        ensure!(!brief.is_empty(), "{class} has no help");
        let summary = if long.starts_with(&brief) { long } else { format!("{brief}\n\n{long}") };
        write!(
            text,
            "\n## {class}\n\nExtends `{}`. {}\n",
            page.attribute("inherits").unwrap_or("Object"),
            summary.trim()
        )?;

        let mut unexplained = members.as_object().cloned().unwrap_or_default();
        for (heading, tag) in SECTIONS {
            let mut heading = Some(heading);
            for entry in page.descendants().filter(|node| node.has_tag_name(tag) && !prose(*node).is_empty())
            {
                let name = entry.attribute("name").unwrap_or_default();
                let Some(Value::String(signature)) = unexplained.remove(name) else { continue };
                if let Some(heading) = heading.take() {
                    write!(text, "\n### {heading}\n")?;
                }
                write!(text, "\n**`{name}{signature}`**\n\n{}\n", prose(entry))?;
            }
        }
        ensure!(
            unexplained.is_empty(),
            "{class} has no help for {:?}",
            unexplained.keys().collect::<Vec<_>>()
        );
    }
    Ok(text)
}

/// An element's text, from Godot's BBCode to Markdown.
fn prose(element: Node) -> String {
    let source: String = element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
    let source = source.trim().replace("[br]", "\n").replace("[code]", "`").replace("[/code]", "`");
    let mut pieces = source.split('[');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (link, rest) = piece.split_once(']').unwrap_or((piece, ""));
        text += &format!("`{}`{rest}", link.rsplit(' ').next().unwrap_or(link));
    }
    text.replace("• ", "- ")
}
